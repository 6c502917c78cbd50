#pragma once

#include "vecu/build/ecu_builder.hpp"
#include "vecu/build/step_record.hpp"

namespace sils::build {

/// Divides a step that compiles a source: the preprocessor runs, `sils` rewrites its output, and the compiler
/// reads the result. `source` is the argument that names the source.
void add_rewriting(BuildStep& step, const std::string& source, Language language, const Compiler& compiler,
                   const BuildRecipe& recipe, const rewrite::Options& options);

/// Returns true for the file that the compiler reads in such a step. It has the preprocessor's line markers.
bool is_rewritten_source(const std::filesystem::path& file);

/// Adds what the rewriter found when it last ran for this object file.
void add_outline(const std::filesystem::path& object, rewrite::Outline& outline);

}  // namespace sils::build

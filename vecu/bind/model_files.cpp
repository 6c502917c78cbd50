#include "vecu/bind/model_files.hpp"

#include <algorithm>

#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "vecu/bind/linked_ecu.hpp"
#include "vecu/build/probed_headers.hpp"
#include "vecu/debug/needed_libraries.hpp"

namespace sils::bind {
namespace {

/// The preprocessor also reads data, as with #embed, and there every byte counts.
bool is_c_text(const std::filesystem::path& file) {
  return build::language_of(file) ||
         is_in_list(file.extension().native(), " .h .H .hh .hpp .hxx .inc .inl .def ");
}

/// Returns the headers that exist, and that the sources may only have asked for.
std::set<std::filesystem::path> find_probed_files(const build::BuildResult& built) {
  build::ProbedHeaders probed;
  std::set<std::string> mentioned;
  std::set<std::filesystem::path> folders = built.search_folders;
  for (const std::filesystem::path& source : built.sources_read) {
    const std::string text = os::read_file(source);
    build::ProbedHeaders own = build::find_probed_headers(text);
    probed.names.merge(own.names);
    probed.has_macro = probed.has_macro || own.has_macro;
    mentioned.merge(build::find_header_names(text));
    folders.insert(source.parent_path());
  }
  if (probed.has_macro) probed.names.merge(mentioned);
  std::set<std::filesystem::path> files;
  for (const std::filesystem::path& folder : folders) {
    for (const std::string& name : probed.names) {
      std::error_code missing;
      if (std::filesystem::is_regular_file(folder / name, missing)) files.insert(folder / name);
    }
  }
  return files;
}

}  // namespace

kind::InputFiles find_model_files(const spec::EcuSpec& model, const std::filesystem::path& products) {
  using Format = kind::InputFile::Format;
  const build::BuildRecipe& recipe = model.recipe;
  const build::BuildResult built = build_or_find(model, recipe, products);
  if (built.has_unlisted_inputs) {
    model.origin.fail(
        "this model uses .incbin or .include, and clang does not say which files they read; build it with "
        "GCC");
  }
  kind::InputFiles found{.searched_folders = {built.search_folders.begin(), built.search_folders.end()}};
  const auto add = [&](const std::filesystem::path& file, Format format) {
    const std::string label = "file " + file.lexically_normal().lexically_relative(recipe.folder).string();
    found.files.push_back({label, file, format, recipe.encoding, true});
  };
  if (model.library) found.files.push_back({"file " + model.library->text, built.library});
  for (const auto& file : find_probed_files(built)) add(file, Format::kBytes);
  for (const auto& file : built.sources_read) add(file, is_c_text(file) ? Format::kCSource : Format::kBytes);
  // A later entry with the same label takes precedence, so a header that the assembler reads counts whole.
  for (const auto& file : built.other_files_read) add(file, Format::kBytes);
  for (const auto& file : debug::find_needed_libraries(built.library, built.objects.empty()))
    add(file, Format::kBytes);
  return found;
}

}  // namespace sils::bind

#include "vecu/build/ecu_builder.hpp"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <map>
#include <memory>
#include <span>

#include <fmt/format.h>

#include "bus/base/hasher.hpp"
#include "bus/base/text.hpp"
#include "bus/os/activity.hpp"
#include "bus/os/files.hpp"
#include "bus/os/paths.hpp"
#include "vecu/build/address_map.hpp"
#include "vecu/build/build_error.hpp"
#include "vecu/build/compiler_confinement.hpp"
#include "vecu/build/probing_step.hpp"
#include "vecu/build/source_additions.hpp"
#include "vecu/build/source_compiler.hpp"
#include "vecu/build/support_files.hpp"
#include "vecu/build/undefined_behaviour.hpp"

namespace sils::build {
namespace {

namespace fs = std::filesystem;

void append(std::vector<std::string>& list, const std::vector<std::string>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

/// Returns a readable file name that is different for each `identity`.
std::string product_name(std::string readable, const std::string& identity) {
  constexpr std::size_t kLongestStem = 64;
  std::ranges::replace_if(readable, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  Hasher hasher;
  hasher.add_text(identity);
  return readable.substr(0, kLongestStem) + "-" + hasher.hex().substr(0, 12);
}

/// Removes the flags that would hide undefined behaviour or an undeclared call. With -w, no warning is an
/// error.
void keep_needed_warnings(std::vector<std::string>& arguments) {
  const bool is_silent = std::erase(arguments, "-w") != 0;
  std::erase_if(arguments, [&](const std::string& flag) {
    return is_in_list(flag, " -Wno-implicit-function-declaration -Wno-implicit -Wno-everything ") ||
           (is_silent && (flag.starts_with("-Werror") || flag == "-pedantic-errors"));
  });
}

/// Makes a step compile the copies in a mirror, where there are any. Its last argument is the source.
void use_mirror(BuildStep& step, const fs::path& source, const Instrumentation& added,
                const std::vector<fs::path>& include_folders) {
  std::vector<std::string>& arguments = step.command.arguments;
  for (std::size_t index = 1; index < arguments.size(); ++index) {
    const fs::path copy = added.copy_of(step.command.folder / arguments[index]);
    if (arguments[index - 1] == "-include" && fs::exists(copy)) arguments[index] = copy;
  }
  arguments.back() = added.copy_of(source);
  std::vector<std::string> folders;
  for (const fs::path& folder : include_folders) {
    os::make_folders(added.copy_of(folder));
    append(folders, {"-I", added.copy_of(folder)});
  }
  arguments.insert(std::ranges::find(arguments, "-g"), folders.begin(), folders.end());
  append(arguments, {"-idirafter", source.parent_path()});
}

class Builder {
 public:
  Builder(const BuildRecipe& recipe, std::vector<fs::path> sources, Language of_capital_c,
          const fs::path& products)
      : recipe_(&recipe), sources_(std::move(sources)), of_capital_c_(of_capital_c) {
    own_source_count_ = sources_.size();
    if (recipe.instrumentation) sources_.push_back(recipe.instrumentation->probe);
    if (recipe.rewriting.is_firmware || recipe.profile.is_observed)
      compilers_.emplace(Language::kC, find_compiler(Language::kC, recipe.compilers));
    for (const fs::path& source : sources_) {
      const Language language = language_for(source);
      if (!compilers_.contains(language))
        compilers_.emplace(language, find_compiler(language, recipe.compilers));
    }
    products_ = products /
                product_name(recipe.name,
                             recipe.name + fmt::format("{}{}{}", fmt::join(linker().command, ""),
                                                       fmt::join(profile_flags(linker(), recipe.profile), ""),
                                                       confinement_identity(recipe.secrets)));
    confinement_ = std::make_unique<CompilerConfinement>(recipe, products_);
  }

  BuildResult build() {
    os::make_folders(products_);
    const os::Descriptor lock = os::lock_folder(products_);
    cache_ = std::make_unique<BuildCache>(
        products_, [this](const os::Command& command) { return confinement_->confine(command); });
    if (recipe_->rewriting.is_firmware) support_ = write_support_files(*recipe_, products_ / "support");
    headers_ = std::make_unique<HeaderFinder>(*recipe_, support_.include_flags);
    std::vector<Job> jobs;
    jobs.reserve(sources_.size() + support_.sources.size());
    for (std::size_t index = 0; index < sources_.size(); ++index) jobs.push_back(compile_job(index));
    std::vector<ObservedUnit> observed = add_support_jobs(jobs);
    std::vector<StepOutcome> outcomes = compile_all(jobs);
    compile_with_additions(outcomes);
    BuildResult result{products_ / "ecu.so", {}, linker()};
    result.observed_units = std::move(observed);
    for (StepOutcome& outcome : std::span(outcomes).first(sources_.size())) {
      result.objects.push_back(outcome.output);
      add_outline(std::move(outcome.found.outline), result.outline);
      result.compiled_count += outcome.result.ran ? 1 : 0;
      if (outcome.result.has_assembler_input && linker().is_clang) result.has_unlisted_inputs = true;
    }
    add_generated_code(result);
    std::ranges::move(compile_all(late_jobs(outcomes, result)), std::back_inserter(outcomes));
    report_link({{}, result.library, cache_->run(link_step(outcomes, result.library))}, outcomes, *recipe_);
    add_findings(outcomes, *recipe_, result);
    add_inputs(cache_->finish(), result);
    result.places_of_further_headers = cache_->places_of_further_headers();
    return result;
  }

 private:
  struct Job {
    fs::path source;
    BuildStep step;
  };

  [[nodiscard]] Language language_for(const fs::path& source) const {
    return source.extension() == ".C" ? of_capital_c_ : language_of(source).value_or(Language::kC);
  }

  std::vector<StepOutcome> compile_all(const std::vector<Job>& jobs) {
    const SourceCompiler compiler(*recipe_, *cache_, *headers_);
    std::vector<StepOutcome> outcomes(jobs.size());
    std::atomic<std::size_t> next = 0;
    os::run_in_parallel(std::clamp<std::size_t>(jobs.size(), 1, os::available_cores()), [&] {
      for (std::size_t index = next++; index < jobs.size(); index = next++) {
        os::report_progress(fmt::format("compiling {} ({} of {})", jobs[index].source.filename().string(),
                                        index + 1, jobs.size()));
        outcomes[index] = compiler.compile(jobs[index].source, jobs[index].step);
      }
    });
    report_compilation(outcomes, *recipe_, *headers_);
    return outcomes;
  }

  /// Returns the observed units of all the jobs.
  std::vector<ObservedUnit> add_support_jobs(std::vector<Job>& jobs) const {
    for (const SupportSource& source : support_.sources) {
      jobs.push_back(support_job(source));
      if (source.is_observed) observe(jobs.back().step, jobs.size() - 1, Language::kC);
    }
    std::vector<ObservedUnit> units;
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      if (const std::optional<Probing>& probing = jobs[index].step.probing) {
        units.push_back(
            {probing->assembly, unit_number(index), index >= own_source_count_ || recipe_->is_generated});
      }
    }
    if (!recipe_->profile.is_observed) return units;
    jobs.push_back(support_job({write_observer(products_ / "observer")}));
    // The hook saves only the general registers.
    append(jobs.back().step.command.arguments, {"-mgeneral-regs-only"});
    std::erase(jobs.back().step.command.arguments, "-mfpmath=sse");
    return units;
  }

  /// The glue of an ECU writes to the same log, and has the number 0.
  [[nodiscard]] std::uint32_t unit_number(std::size_t job) const {
    return recipe_->is_generated ? 0 : static_cast<std::uint32_t>(job + 1);
  }

  void observe(BuildStep& step, std::size_t job, Language language) const {
    if (recipe_->profile.is_observed) add_probing(step, unit_number(job), compilers_.at(language), *recipe_);
  }

  /// An inline function that gets its definition may call further ones, so this can take several rounds.
  void compile_with_additions(std::vector<StepOutcome>& outcomes) {
    std::vector<rewrite::Additions> additions(outcomes.size());
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      const std::vector<rewrite::Additions> before = additions;
      find_additions(outcomes, *recipe_, additions);
      for (std::size_t index = 0; index < own_source_count_; ++index) {
        if (additions[index] == before[index]) continue;
        const bool ran = outcomes[index].result.ran;
        outcomes[index] = compile_all({compile_job(index, additions[index])}).front();
        outcomes[index].result.ran = outcomes[index].result.ran || ran;
        has_grown = true;
      }
    }
  }

  /// These sources follow from what the rewriter has found in the others.
  [[nodiscard]] std::vector<Job> late_jobs(const std::vector<StepOutcome>& outcomes,
                                           const BuildResult& result) {
    std::vector<Job> jobs;
    if (!result.task_names.empty())
      jobs.push_back(support_job(write_task_view(result.task_names, products_ / "support")));
    if (const std::string text = define_placed_variables(outcomes, *recipe_); !text.empty()) {
      const fs::path file = products_ / "sils_addresses.c";
      write_if_changed(file, text);
      compilers_.emplace(Language::kC, find_compiler(Language::kC, recipe_->compilers));
      jobs.push_back(support_job({file}));
    }
    return jobs;
  }

  void add_generated_code(BuildResult& result) const {
    const GeneratedCode& generated = support_.generated;
    result.handlers = generated.handlers;
    result.notes = generated.notes;
    result.other_files_read.insert(generated.files_read.begin(), generated.files_read.end());
    std::vector<std::string> names = generated.task_names;
    append(names, recipe_->task_names);
    if (recipe_->has_pack(kFreeRtos)) append(names, result.outline.task_names);
    for (const std::string& name : names) {
      if (std::ranges::count(result.task_names, name) == 0) result.task_names.push_back(name);
    }
  }

  void add_inputs(const StepRecord& record, BuildResult& result) const {
    const auto add_own = [this](const std::vector<fs::path>& paths, std::set<fs::path>& own) {
      for (const fs::path& path : paths) {
        const auto supplies = [&](const auto& entry) { return entry.second.supplies(path / ""); };
        const bool is_in_project = os::is_inside(path.lexically_normal(), recipe_->folder);
        if (!os::is_inside(path, products_) && (is_in_project || std::ranges::none_of(compilers_, supplies)))
          own.insert(path);
      }
    };
    add_own(record.sources, result.sources_read);
    add_own(record.other_inputs, result.other_files_read);
    add_own(record.search_folders, result.search_folders);
  }

  /// The C++ compiler, if any source needs it.
  [[nodiscard]] const Compiler& linker() const { return compilers_.rbegin()->second; }

  [[nodiscard]] BuildStep start_step(const Compiler& compiler, const fs::path& output) const {
    BuildStep step;
    step.command.arguments = compiler.command;
    append(step.command.arguments, profile_flags(compiler, recipe_->profile));
    step.command.folder = recipe_->folder;
    // With a fixed __DATE__ and __TIME__, two builds of the same sources are the same.
    step.command.environment = {"SOURCE_DATE_EPOCH=946684800"};
    step.tool_identity = compiler.identity;
    step.output = output;
    return step;
  }

  /// Adds the target's include folders and flags, and returns those folders.
  std::vector<fs::path> add_own_flags(std::vector<std::string>& arguments) const {
    append(arguments, support_.first_flags);
    std::vector<fs::path> include_folders;
    for (const Located& folder : recipe_->include) {
      include_folders.push_back((recipe_->folder / folder.text).lexically_normal());
      if (!fs::is_directory(include_folders.back())) folder.origin.fail("no folder \"" + folder.text + "\"");
      append(arguments, {"-I", folder.text});
    }
    for (const std::string& folder : include_folders_in(recipe_->flags))
      include_folders.push_back((recipe_->folder / folder).lexically_normal());
    append(arguments, support_.flags);
    append(arguments, recipe_->flags);
    keep_needed_warnings(arguments);
    arguments.emplace_back("-fPIC");
    return include_folders;
  }

  [[nodiscard]] Job compile_job(std::size_t index, const rewrite::Additions& additions = {}) const {
    const fs::path& source = sources_[index];
    const Language language = language_for(source);
    const Compiler& compiler = compilers_.at(language);
    const std::string relative = source.lexically_relative(recipe_->folder).string();
    const std::string identity = (index < own_source_count_ ? relative : "") + additions.identity();
    BuildStep step =
        start_step(compiler, products_ / (product_name(source.stem().string(), identity) + ".o"));
    std::vector<std::string>& arguments = step.command.arguments;
    if (source.extension() == ".C" && language == Language::kC) arguments.emplace_back("-xc");
    append(arguments, default_compile_flags(compiler, language));
    append(arguments, undefined_behaviour_flags(compiler));
    const std::vector<fs::path> include_folders = add_own_flags(arguments);
    std::string name = relative.find_first_of("-@") == 0 ? "./" + relative : relative;
    if (const auto flags = analysis_flags(compiler); flags && !recipe_->is_quiet) {
      os::Command& analysis = step.analysis.emplace(step.command);
      append(analysis.arguments, *flags);
      append(analysis.arguments, {"-MD", "-MF", "/dev/null", name});
    }
    append(arguments, reporting_flags(compiler, step));
    append(arguments, {"-o", step.output.string(), "-c", name});
    if (const std::optional<Instrumentation>& added = recipe_->instrumentation) {
      if (!added->mirror.empty() && fs::exists(added->copy_of(source))) {
        use_mirror(step, source, *added, include_folders);
        name = added->copy_of(source);
      }
      append(arguments, added->flags);
    }
    if (index < own_source_count_ && !recipe_->is_generated) {
      add_rewriting(step, {name, language, recipe_->rewriting, additions}, compiler, *recipe_);
      step.tool_identity += support_.identity;
    }
    observe(step, index, language);
    if (step.probing) step.probing->flags.emplace_back("-g");
    return {source, std::move(step)};
  }

  /// Without debug info, the names of a support file do not mix with those of the ECU.
  [[nodiscard]] Job support_job(const SupportSource& source) const {
    const Compiler& compiler = compilers_.at(Language::kC);
    const bool is_driver = source.kind == SupportSource::Kind::kDriver;
    BuildStep step = start_step(compiler, with_suffix(source.file, ".o"));
    std::vector<std::string>& arguments = step.command.arguments;
    if (is_driver) {
      append(arguments, default_compile_flags(compiler, Language::kC));
      add_own_flags(arguments);
      append(arguments, {"-w", "-O2", "-g0", "-fno-stack-protector"});
    } else if (source.kind == SupportSource::Kind::kPorts) {
      append(arguments, default_compile_flags(compiler, Language::kC));
    } else {
      append(arguments, {"-O2", "-fno-builtin"});
    }
    append(arguments, support_.include_flags);
    append(arguments, {"-std=gnu11", "-fPIC", "-fno-sanitize=all"});
    append(arguments, reporting_flags(compiler, step));
    append(arguments, {"-o", step.output.string(), "-c", source.file});
    if (is_driver) {
      rewrite::Options options = recipe_->rewriting;
      options.replaced.insert(recipe_->stubbed.begin(), recipe_->stubbed.end());
      add_rewriting(step, {source.file, Language::kC, options}, compiler, *recipe_);
    }
    step.tool_identity += support_.identity;
    return {source.file, std::move(step)};
  }

  [[nodiscard]] BuildStep link_step(const std::vector<StepOutcome>& compiled, const fs::path& library) const {
    BuildStep step = start_step(linker(), library);
    step.is_link = true;
    std::vector<std::string>& arguments = step.command.arguments;
    for (const StepOutcome& outcome : compiled) arguments.push_back(outcome.output.string());
    append(arguments, recipe_->flags);
    append(arguments, recipe_->link_flags);
    if (recipe_->instrumentation) append(arguments, recipe_->instrumentation->flags);
    if (recipe_->rewriting.is_firmware) {
      append(arguments,
             {"-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=__cxa_atexit,--no-gc-sections", "-T",
              products_ / "support" / "constructors.ld"});
    } else if (recipe_->rewriting.is_tunable) {
      append(arguments, {"-T", write_tunable_script(products_)});
    }
    // -Bsymbolic makes the ECU's own `step` or `time` win over libc's.
    append(arguments, {"-shared", "-Wl,-Bsymbolic", "-lm", "-o", step.output.string()});
    append(arguments, reporting_flags(linker(), step));
    return step;
  }

  const BuildRecipe* recipe_;
  std::vector<fs::path> sources_;
  Language of_capital_c_;
  /// The probe of an instrumented build comes after these sources.
  std::size_t own_source_count_ = 0;
  SupportFiles support_;
  std::map<Language, Compiler> compilers_;
  fs::path products_;
  std::unique_ptr<CompilerConfinement> confinement_;
  std::unique_ptr<BuildCache> cache_;
  std::unique_ptr<HeaderFinder> headers_;
};

std::ptrdiff_t error_count(const BuildError& error) {
  return error.failure().is_link ? 0
                                 : std::ranges::count_if(error.failure().diagnostics, &Diagnostic::is_error);
}

}  // namespace

BuildResult build_library(const BuildRecipe& recipe, const fs::path& products) {
  const std::vector<fs::path> sources = find_sources(recipe);
  const auto build_with = [&](Language of_capital_c) {
    return Builder(recipe, sources, of_capital_c, products).build();
  };
  if (!may_have_c_in_capitals(recipe, sources)) return build_with(Language::kCxx);
  try {
    return build_with(Language::kC);
  } catch (const BuildError& as_c) {
    if (as_c.failure().is_link || !os::find_program("c++")) throw;
    try {
      return build_with(Language::kCxx);
    } catch (const BuildError& as_cxx) {
      if (error_count(as_cxx) < error_count(as_c)) throw;
    }
    throw;
  }
}

}  // namespace sils::build

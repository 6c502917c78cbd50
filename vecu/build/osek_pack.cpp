#include "vecu/build/osek_pack.hpp"

#include <fmt/format.h>

#include "vecu/build/secret_files.hpp"
#include "vecu/oil/generator.hpp"

namespace sils::build {
namespace {

/// Applications include Os.h under the names of their own kernel. The headers are generated, because some
/// file systems cannot hold both Os.h and os.h.
constexpr std::array kOtherNamesOfOsHeader = {"os.h", "osek.h",   "tpl_os.h",
                                              "ee.h", "kernel.h", "kernel_id.h"};

std::map<std::string, std::string> macros_in(const std::vector<std::string>& flags) {
  std::map<std::string, std::string> macros;
  for (std::size_t index = 0; index < flags.size(); ++index) {
    if (!flags[index].starts_with("-D")) continue;
    const std::string macro =
        flags[index] == "-D" && index + 1 < flags.size() ? flags[index + 1] : flags[index].substr(2);
    const std::size_t sign = macro.find('=');
    macros[macro.substr(0, sign)] = sign == std::string::npos ? "1" : macro.substr(sign + 1);
  }
  return macros;
}

oil::Configuration read_oil(const BuildRecipe& recipe) {
  const Located& name = recipe.oil.value();  // NOLINT(*-optional-access): the pack requires the key
  const std::filesystem::path file = (recipe.folder / name.text).lexically_normal();
  if (std::error_code error; !std::filesystem::is_regular_file(file, error))
    name.origin.fail(fmt::format(R"(there is no file "{}")", name.text));
  refuse_secrets(recipe.secrets, "an OIL file cannot be among")(file, name.origin);
  oil::ReadOptions options{{},
                           macros_in(recipe.flags),
                           recipe.encoding,
                           refuse_secrets(recipe.secrets, "an OIL file cannot include")};
  for (const Located& folder : recipe.include) options.include_folders.push_back(recipe.folder / folder.text);
  for (const std::string& folder : include_folders_in(recipe.flags))
    options.include_folders.push_back(recipe.folder / folder);
  std::vector<oil::DrivenCounter> counters;
  counters.reserve(recipe.counters.size());
  for (const DrivenCounter& counter : recipe.counters) {
    counters.push_back(
        {{counter.name.text, counter.name.origin}, static_cast<std::uint64_t>(counter.period_ns)});
  }
  return oil::read_configuration(file, options, counters);
}

GeneratedCode configure_osek(const BuildRecipe& recipe) {
  const oil::Configuration configuration = read_oil(recipe);
  GeneratedCode code{.files = {{"include/sils_osek_objects.h", oil::generate_header(configuration)},
                               {"sils_osek_tables.c", oil::generate_tables(configuration)},
                               {"ports/sils_osek_handlers.c", oil::generate_handlers(configuration)}},
                     .task_names = names_of(configuration.tasks),
                     .notes = configuration.notes,
                     .files_read = configuration.files};
  for (const char* header : kOtherNamesOfOsHeader)
    code.files.push_back({fmt::format("include/{}", header), "#include \"Os.h\"\n"});
  for (const oil::Isr& isr : configuration.isrs)
    code.handlers.push_back({isr.name, oil::handler_symbol(isr), oil::irq_of_isr(code.handlers.size())});
  return code;
}

}  // namespace

SupportPack osek_pack() {
  return {.name = kOsek,
          .folder = "osek",
          .has_scheduler = true,
          .generate = configure_osek,
          .unobserved =
              " osek_contexts.c osek_errors.c osek_interrupts.c osek_resources.c osek_scheduler.c "
              "osek_start.c osek_tasks.c "};
}

}  // namespace sils::build

#include "vecu/build/support_files.hpp"

#include <cctype>

#include <fmt/format.h>

#include "bus/base/hasher.hpp"
#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "vecu/build/platform_files.hpp"

namespace sils::build {
namespace {

void add_all(auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); }

/// The paths of the result are relative to `vecu/platform`.
std::vector<GeneratedCode::File> embedded_files(const std::vector<const SupportPack*>& packs) {
  std::vector<GeneratedCode::File> files;
  for (const std::string_view in_vecu : platform_files_paths()) {
    const std::filesystem::path path = std::filesystem::path(in_vecu).lexically_relative("platform");
    const std::string top = *path.begin();
    if (!path.has_parent_path() || top == "include" ||
        std::ranges::count(packs, top, &SupportPack::folder) != 0)
      files.push_back({path, std::string(platform_files(path.filename().native()).value_or(""))});
  }
  return files;
}

void add_generated(const SupportPack& pack, const BuildRecipe& recipe,
                   std::vector<GeneratedCode::File>& files, GeneratedCode& all) {
  GeneratedCode own = pack.generate(recipe);
  for (GeneratedCode::File& file : own.files)
    files.push_back({fmt::format("{}/{}", pack.folder, file.path), std::move(file.text)});
  add_all(all.task_names, own.task_names);
  add_all(all.handlers, own.handlers);
  add_all(all.notes, own.notes);
  add_all(all.files_read, own.files_read);
}

SupportSource::Kind kind_by_folder(const std::filesystem::path& file) {
  const std::filesystem::path folder = file.parent_path().filename();
  if (folder == "driver") return SupportSource::Kind::kDriver;
  return folder == "ports" ? SupportSource::Kind::kPorts : SupportSource::Kind::kPlain;
}

/// Returns a name that C allows for an enumerator, and that is not yet in `taken`.
std::string task_identifier(std::string name, std::set<std::string>& taken) {
  constexpr std::string_view kReserved =
      " auto break case char const continue default do double else enum extern float for goto if inline int "
      "long "
      "register restrict return short signed sizeof static struct switch typedef union unsigned void "
      "volatile "
      "while asm typeof linux unix i386 os NONE OTHER ABSENT SUSPENDED READY WAITING RUNNING ";
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  if (name.empty() || std::isalpha(static_cast<unsigned char>(name.front())) == 0) name.insert(0, "task_");
  while (is_in_list(name, kReserved) || !taken.insert(name).second) name += '_';
  return name;
}

}  // namespace

void write_if_changed(const std::filesystem::path& file, std::string_view text) {
  if (!std::filesystem::exists(file) || os::read_file(file) != text) os::write_file(file, text);
}

std::filesystem::path write_tunable_script(const std::filesystem::path& folder) {
  write_if_changed(folder / "tunable.ld", platform_files("tunable.ld").value_or(""));
  return folder / "tunable.ld";
}

std::filesystem::path write_observer(const std::filesystem::path& folder) {
  for (const char* name : {"event_log.h", "observer.c"})
    write_if_changed(folder / name, platform_files(name).value_or(""));
  return folder / "observer.c";
}

SupportFiles write_support_files(const BuildRecipe& recipe, const std::filesystem::path& folder) {
  SupportFiles support{.include_flags = {"-isystem", folder / "include"}};
  const std::vector<const SupportPack*> packs = packs_of(recipe);
  std::vector<GeneratedCode::File> files = embedded_files(packs);
  for (const SupportPack* pack : packs) {
    if (pack->generate != nullptr) add_generated(*pack, recipe, files, support.generated);
    add_all(support.first_flags, std::array<std::string, 2>{"-I", folder / pack->folder / "override"});
    add_all(support.include_flags, std::array<std::string, 2>{"-isystem", folder / pack->folder / "include"});
    if (std::ranges::none_of(recipe.flags,
                             [&](const std::string& flag) { return contains(flag, pack->macro_prefix); }))
      add_all(support.flags, pack->macros);
    add_all(support.flags, pack->flags);
  }
  add_all(support.flags, support.include_flags);
  Hasher hasher;
  for (const GeneratedCode::File& file : files) {
    hasher.add_text(file.text);
    write_if_changed(folder / file.path, file.text);
    const std::filesystem::path path = file.path;
    const bool is_observed =
        path.has_parent_path() && std::ranges::none_of(packs, [&](const SupportPack* pack) {
          return is_in_list(path.filename().native(), pack->unobserved);
        });
    if (file.path.ends_with(".c"))
      support.sources.push_back({folder / path, kind_by_folder(path), is_observed});
  }
  support.identity = hasher.hex();
  return support;
}

/// `runtime::TaskView` has the same layout and numbers.
SupportSource write_task_view(const std::vector<std::string>& task_names,
                              const std::filesystem::path& folder) {
  std::set<std::string> taken;
  std::vector<std::string> names;
  names.reserve(task_names.size());
  for (const std::string& name : task_names) names.push_back(task_identifier(name, taken));
  const std::filesystem::path file = folder / "ports" / "sils_tasks.c";
  write_if_changed(file, fmt::format(R"(/* Generated by sils. */
struct sils_task {{ enum {{ ABSENT, SUSPENDED, READY, WAITING, RUNNING }} state; unsigned runs; }};
static volatile struct {{
  enum {{ NONE, OTHER, {0} }} running;
  struct {{ struct sils_task {0}; }} task;
}} os __attribute__((used, section("sils_tasks")));
)",
                                     fmt::join(names, ", ")));
  return {file, SupportSource::Kind::kPorts};
}

}  // namespace sils::build

#include "harness/assurance/roles/plant_secrets.hpp"

#include <fmt/format.h>

#include "bus/os/files.hpp"
#include "bus/os/paths.hpp"

namespace sils::assurance::roles {
namespace {

namespace fs = std::filesystem;
using Places = std::set<fs::path>;

/// The implementer can make links, so paths are compared as they are written.
fs::path as_written(const fs::path& path) { return (path.lexically_normal() / "x").parent_path(); }

/// What the target file says about the ECUs, or about the plants.
struct Claims {
  Places files;
  Places source_folders;
  Places include_folders;
  /// This has both kinds of folder.
  Places folders;

  void add_file(const fs::path& file) {
    files.insert(as_written(file));
    source_folders.insert(as_written(file).parent_path());
    folders.insert(as_written(file).parent_path());
  }

  void add(const spec::EcuSpec& code) {
    const build::BuildRecipe& recipe = code.recipe;
    for (const fs::path& file : existing_sources(recipe)) add_file(file);
    for (const fs::path& folder : source_folders_of(recipe)) {
      source_folders.insert(folder);
      folders.insert(folder);
    }
    for (const build::Located& folder : recipe.include)
      include_folders.insert(as_written(recipe.folder / folder.text));
    for (const std::string& folder : build::include_folders_in(recipe.flags))
      include_folders.insert(as_written(recipe.folder / folder));
    folders.insert(include_folders.begin(), include_folders.end());
    for (const std::optional<build::Located>& file : {code.library, recipe.oil}) {
      if (file) add_file(recipe.folder / file->text);
    }
    for (const spec::DataSetSpec& data_set : code.calibration.data_sets) add_file(data_set.file);
    for (const fs::path& file : code.calibration.a2l_files()) add_file(file);
  }
};

class SecretFinder {
 public:
  SecretFinder(const project::Target& target, const kind::InputFiles& inputs)
      : root_(target.folder()), inputs_(&inputs) {
    for (const project::ComponentSpec& component : target.components) {
      if (const spec::EcuSpec* code = component.c_code())
        (component.is_controller() ? ecus_ : plants_).add(*code);
    }
    for (const kind::InputFile& file : inputs.files) {
      if (!file.is_from_build) plants_.add_file(file.path);
    }
    for (const fs::path& folder : plants_.folders) add_own_folder(folder);
  }

  [[nodiscard]] PlantSecrets secrets() const {
    Places named;
    std::ranges::set_difference(plants_.files, ecus_.files, std::inserter(named, named.end()));
    Places with_backups = named;
    for (const fs::path& file : named) add_backups(file, with_backups);
    Places all = with_backups;
    all.insert(own_folders_.begin(), own_folders_.end());
    Places shared = ecus_.files;
    for (const kind::InputFile& file : inputs_->files) {
      if (is_shared_header(file, named)) shared.insert(as_written(file.path));
    }
    for (const kind::InputFile& file : inputs_->files) {
      const bool is_installed = !os::is_inside(as_written(file.path), root_) && os::is_system_file(file.path);
      if (!is_installed && !shared.contains(as_written(file.path))) all.insert(as_written(file.path));
    }
    return {{with_backups.begin(), with_backups.end()}, {all.begin(), all.end()}};
  }

 private:
  [[nodiscard]] bool is_for_plants_alone(const fs::path& folder) const {
    return folder != root_ && os::is_inside(folder, root_) &&
           std::ranges::none_of(ecus_.folders,
                                [&](const fs::path& own) { return os::is_inside(own, folder); });
  }

  /// Notes, older versions and the model of an FMU are usually near the plant, so its whole folder is hidden.
  void add_own_folder(fs::path folder) {
    if (!is_for_plants_alone(folder)) return;
    while (is_for_plants_alone(folder.parent_path())) folder = folder.parent_path();
    own_folders_.insert(folder);
  }

  /// Editors and patch programs leave copies such as "motor.c~" and "motor.c.orig".
  void add_backups(const fs::path& file, Places& places) const {
    for (const fs::path& sibling : os::glob_files(file.parent_path(), "*")) {
      if (sibling.filename().native().starts_with(file.filename().native()) && !ecus_.files.contains(sibling))
        places.insert(sibling);
    }
  }

  [[nodiscard]] bool is_shared_header(const kind::InputFile& file, const Places& named) const {
    if (file.format != kind::InputFile::Format::kCSource || build::language_of(file.path)) return false;
    const fs::path header = as_written(file.path);
    const auto is_its_source = [&](const fs::path& source) {
      return source.parent_path() == header.parent_path() &&
             header.filename().native().starts_with(source.stem().native());
    };
    // An ECU may list its own folder only for its own headers.
    if (ecus_.source_folders.contains(header.parent_path()) && std::ranges::any_of(named, is_its_source))
      return false;
    for (fs::path folder = header.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
      if (ecus_.include_folders.contains(folder)) return true;
      if (std::ranges::count(named, folder, &fs::path::parent_path) != 0) return false;
      if (ecus_.folders.contains(folder)) return true;
      if (plants_.folders.contains(folder) || own_folders_.contains(folder)) return false;
    }
    return false;
  }

  fs::path root_;
  const kind::InputFiles* inputs_;
  Claims ecus_;
  Claims plants_;
  Places own_folders_;
};

}  // namespace

kind::InputFiles all_input_files(const project::Workspace& workspace) {
  kind::InputFiles all;
  for (std::size_t index = 0; index < workspace.target().components.size(); ++index) {
    try {
      kind::InputFiles own = workspace.input_files(index);
      std::ranges::move(own.files, std::back_inserter(all.files));
      std::ranges::move(own.searched_folders, std::back_inserter(all.searched_folders));
    } catch (const InputError&) {
      throw InputError(fmt::format(
          R"("{}" does not build, so its files are unknown and cannot be protected; run sils build)",
          workspace.target().components[index].name));
    }
  }
  return all;
}

Places existing_sources(const build::BuildRecipe& recipe) {
  Places files;
  for (const build::Located& pattern : recipe.sources) {
    for (const fs::path& file : os::glob_files(recipe.folder, pattern.text)) files.insert(as_written(file));
  }
  for (const build::Located& pattern : recipe.exclude) {
    for (const fs::path& file : os::glob_files(recipe.folder, pattern.text)) files.erase(as_written(file));
  }
  return files;
}

Places source_folders_of(const build::BuildRecipe& recipe) {
  Places folders;
  for (const build::Located& pattern : recipe.sources) {
    const std::string start = pattern.text.substr(0, pattern.text.find_first_of("*?["));
    folders.insert(as_written((recipe.folder / start).parent_path()));
  }
  return folders;
}

PlantSecrets find_plant_secrets(const project::Workspace& workspace) {
  const kind::InputFiles inputs = all_input_files(workspace);
  return SecretFinder(workspace.target(), inputs).secrets();
}

}  // namespace sils::assurance::roles

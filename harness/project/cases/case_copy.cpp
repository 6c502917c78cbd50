#include "harness/project/cases/case_copy.hpp"

#include "bus/os/files.hpp"
#include "harness/project/cases/steps/moved_steps.hpp"

namespace sils::project {

void write_case_copy(const JsonNode& document, const std::filesystem::path& source, const std::string& id,
                     const std::string& description, const std::filesystem::path& file) {
  Json json = json_of(document);
  json["case_id"] = id;
  json["description"] = description;
  json.erase("skip");
  json.erase("$schema");
  for (const char* list : {"steps", "evals"}) {
    for (Json& part : json[list]) rebase_stimulus_files(part, source.parent_path(), file.parent_path());
  }
  os::write_file(file, dump_readable(json));
}

}  // namespace sils::project

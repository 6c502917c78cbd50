// This file reads what concerns the whole OS, and says what the pack leaves out.
#include "vecu/oil/configuration.hpp"

#include <boost/algorithm/string/case_conv.hpp>

#include "vecu/oil/lexer.hpp"
#include "vecu/oil/objects.hpp"
#include "vecu/oil/parser.hpp"

namespace sils::oil {
namespace {

constexpr std::size_t kMostModes = 32;
constexpr std::size_t kMostKeysInNote = 30;

void refuse_unsupported(Node& root, Node& os) {
  for (const char* kind : {"MESSAGE", "NETWORKMESSAGE", "IPDU", "IOC"}) {
    for (const Node* object : root.all(kind)) {
      object->origin.fail(fmt::format("the pack osek has no communication services, so it cannot run {} {}",
                                      kind, object->value));
    }
  }
  const auto refuse_cores = [](const Node& node) {
    node.origin.fail(fmt::format("the pack osek runs one core, but this {} asks for more", node.key));
  };
  for (const Node* spinlock : root.all("SPINLOCK")) refuse_cores(*spinlock);
  for (const Node* cores : os.all("NUMBER_OF_CORES")) {
    if (whole_number(cores->value).value_or(1) > 1) refuse_cores(*cores);
  }
  // ERIKA has one of these for each core.
  const auto is_core = [](const Node& node) { return node.key == "CPU_DATA"; };
  if (std::ranges::count_if(os.children, is_core) > 1) refuse_cores(*os.all("CPU_DATA").back());
}

void note_protection(Node& root, Node& os, std::vector<std::string>& notes) {
  std::set<std::string> keys;
  for (Node* application : root.all("APPLICATION")) {
    keys.insert(application->key);
    application->children.clear();
  }
  std::vector<Node*> owners = root.all("TASK");
  std::ranges::copy(root.all("ISR"), std::back_inserter(owners));
  owners.push_back(&os);
  for (Node* owner : owners) {
    for (const char* key : {"TIMING_PROTECTION", "MEMORY_PROTECTION", "STACKMONITORING", "PROTECTIONHOOK"}) {
      for (Node* setting : owner->all(key)) {
        if (setting->value != "FALSE") keys.insert(key);
        setting->children.clear();
      }
    }
  }
  if (keys.empty()) return;
  notes.push_back(root.origin.message(fmt::format(
      "the pack osek has no protection and no OS-Applications, so these have no effect, and their "
      "hooks never run: {}",
      fmt::join(keys, ", "))));
}

void read_os(Node& os, Configuration& configuration) {
  if (const Node* status = os.find("STATUS"))
    configuration.has_extended_status = status->choice({"STANDARD", "EXTENDED"}) == 1;
  for (const std::string hook : {"StartupHook", "ShutdownHook", "PreTaskHook", "PostTaskHook", "ErrorHook"}) {
    const Node* setting = os.find(boost::to_upper_copy(hook, std::locale::classic()));
    if (setting != nullptr && setting->is_true()) configuration.hooks.push_back({hook, setting->origin});
  }
  // The macros that these two ask for are always there.
  os.flag_at("USEGETSERVICEID");
  os.flag_at("USEPARAMETERACCESS");
}

void read_application_modes(Node& root, Configuration& configuration) {
  for (Node* mode : objects_of(root, "APPMODE", kMostModes)) {
    const bool has_default_name = std::ranges::count(configuration.modes, kDefaultMode, &Object::name) != 0;
    if ((mode->flag_at("DEFAULT") && !has_default_name) || mode->value == kDefaultMode)
      configuration.default_mode = configuration.modes.size();
    configuration.modes.push_back({mode->value, mode->origin});
  }
  if (configuration.modes.empty()) configuration.modes.push_back({std::string(kDefaultMode), root.origin});
}

/// Each object becomes a constant in C.
void require_distinct_names(const Node& root) {
  std::map<std::string, const Node*> objects;
  for (const Node& object : root.children) {
    if (!is_in_list(object.key, " APPMODE TASK ISR RESOURCE EVENT COUNTER ALARM SCHEDULETABLE ")) continue;
    const Node& first = *objects.emplace(object.value, &object).first->second;
    if (&first == &object) continue;
    object.origin.fail(fmt::format("{} is also the name of the {} at {}:{}", object.value, first.key,
                                   first.origin.file, first.origin.line));
  }
}

void note_what_is_passed_over(const Node& root, const Tokens& tokens, std::vector<std::string>& notes) {
  std::set<std::string> unread;
  root.collect_unread(unread);
  std::vector<std::string> keys(unread.begin(), unread.end());
  if (keys.size() > kMostKeysInNote) {
    keys.resize(kMostKeysInNote);
    keys.push_back(fmt::format("and {} more", unread.size() - kMostKeysInNote));
  }
  if (!keys.empty()) {
    notes.push_back(root.origin.message(
        fmt::format("these vendor attributes and objects are passed over: {}", fmt::join(keys, ", "))));
  }
  if (!tokens.missing_files.empty()) {
    notes.push_back(root.origin.message(fmt::format(
        R"(<{}> is passed over, as it is neither beside the file nor in the component's "include" folders)",
        fmt::join(tokens.missing_files, ">, <"))));
  }
}

}  // namespace

Configuration read_configuration(const std::filesystem::path& file, const ReadOptions& options,
                                 const std::vector<DrivenCounter>& driven_counters) {
  const Tokens tokens = read_tokens(file, options);
  Node root = parse_objects(tokens);
  Node no_os;
  Node& os = root.find("OS") != nullptr ? root.require("OS") : no_os;
  Configuration configuration{.files = tokens.files};
  refuse_unsupported(root, os);
  require_distinct_names(root);
  const std::vector<Node*> versions = root.all("OIL_VERSION");
  configuration.is_plain_osek = !versions.empty() && versions.front()->value.starts_with("2.");
  read_os(os, configuration);
  read_application_modes(root, configuration);
  read_scheduling(root, os.flag_at("USERESSCHEDULER", true), configuration);
  read_timing(root, driven_counters, configuration);
  if (configuration.tasks.empty() && configuration.isrs.empty() && configuration.alarms.empty())
    root.origin.fail("the file has no TASK, ISR or ALARM");
  note_protection(root, os, configuration.notes);
  note_what_is_passed_over(root, tokens, configuration.notes);
  return configuration;
}

}  // namespace sils::oil

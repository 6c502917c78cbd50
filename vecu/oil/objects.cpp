#include "vecu/oil/objects.hpp"

#include "vecu/oil/lexer.hpp"

namespace sils::oil {

std::vector<Node*> objects_of(Node& root, std::string_view kind, std::size_t most) {
  std::vector<Node*> objects = root.all(kind);
  if (objects.size() > most)
    objects[most]->origin.fail(fmt::format("at most {} of the kind {} are possible", most, kind));
  return objects;
}

Modes read_modes(Node& autostart, const Configuration& configuration) {
  Modes modes = 0;
  for (const Node* mode : autostart.all("APPMODE")) {
    modes |= 1U << (mode->value == kDefaultMode ? configuration.default_mode
                                                : position_of(*mode, configuration.modes, "APPMODE"));
  }
  return modes != 0 ? modes : ~Modes{0};
}

std::string function_name(const Node& attribute) {
  if (!is_name(attribute.value)) attribute.fail_expected("the name of a C function");
  return attribute.value;
}

}  // namespace sils::oil

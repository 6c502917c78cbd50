#include "vecu/build/osek_pack.hpp"

namespace sils::build {

SupportPack osek_pack() { return {.name = kOsek, .folder = "osek", .has_scheduler = true}; }

}  // namespace sils::build

#pragma once

#include "vecu/build/support_packs.hpp"

namespace sils::build {

SupportPack osek_pack();

}  // namespace sils::build

#pragma once

#include "vecu/build/support_packs.hpp"

namespace sils::build {

SupportPack stm32_hal_pack();

}  // namespace sils::build

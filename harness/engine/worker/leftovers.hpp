#pragma once

namespace sils::engine {

/// Clears `errno`, the MMX state and the unused part of the stack. ECU code could otherwise read what the
/// worker, or an earlier case in the same process, has left there.
void clear_leftovers();

}  // namespace sils::engine

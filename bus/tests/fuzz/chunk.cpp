#include "bus/tests/fuzz/fuzzing.hpp"
#include "bus/trace/change_chunk.hpp"

// In a trace file, the check digits would keep changed bytes from this decoder.
void sils::fuzz::try_input(std::string_view bytes) {
  const trace::TracedSignals signals = {
      {.name = "a"}, {.name = "b", .type = Type::kF32}, {.name = "c", .type = Type::kU8}};
  const std::optional<trace::ChangeChunk> chunk = trace::decode_chunk(bytes, signals);
  if (!chunk) return;
  const std::optional<trace::ChangeChunk> again =
      trace::decode_chunk(trace::encode_chunk(*chunk, signals), signals);
  if (!again || again->changes != chunk->changes)
    throw std::logic_error("a chunk does not survive its encoding");
}

#include "bus/mdf/mdf_file.hpp"
#include "bus/tests/fuzz/fuzzing.hpp"

void sils::fuzz::try_input(std::string_view bytes) {
  constexpr std::size_t kMostChannels = 64;
  const mdf::MdfFile file(as_file(bytes));
  for (std::size_t index = 0; index < std::min(file.channels().size(), kMostChannels); ++index) {
    const mdf::Channel& channel = file.channels()[index];
    try {
      if (file.is_empty(channel)) continue;
      const std::unique_ptr<PointReader> reader = file.open(channel, file.texts(channel))();
      for (std::int64_t last_ns = 0; const std::optional<Point> point = reader->next();
           last_ns = point->time_ns) {
        if (point->time_ns < last_ns) std::abort();
      }
      static_cast<void>(file.find(channel.name));
    } catch (const InputError&) {
      // One channel that is refused must not hide the others.
      continue;
    }
  }
}

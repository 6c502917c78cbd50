#include "bus/trace/trace.hpp"

namespace sils {

TraceDigest::TraceDigest(const TraceHeader& header) {
  samples_.add_number(static_cast<std::uint64_t>(header.time.step_ns));
  samples_.add_number(header.signals.size());
  for (const Signal& signal : header.signals) {
    samples_.add_text(signal.name);
    samples_.add_text(type_name(signal.type));
  }
}

void TraceDigest::add_marker(const Marker& marker) {
  markers_.add_number(static_cast<std::uint64_t>(marker.kind));
  markers_.add_number(marker.subject);
  markers_.add_number(static_cast<std::uint64_t>(marker.tick));
}

void TraceDigest::add_samples(const SampleBlock& samples) {
  samples_.add_bytes(samples.values, samples.value_count() * sizeof(Value));
}

std::string TraceDigest::hex() const {
  Hasher both;
  both.add_text(samples_.hex());
  both.add_text(markers_.hex());
  return both.hex();
}

}  // namespace sils

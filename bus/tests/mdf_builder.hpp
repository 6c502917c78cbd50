#pragma once

#include <string>
#include <vector>

#include <zlib.h>

#include "bus/os/files.hpp"
#include "bus/trace/bytes.hpp"

namespace sils::test {

std::string bytes_of(const auto&... numbers) {
  std::string bytes;
  trace::append_bytes(bytes, numbers...);
  return bytes;
}

struct MdfChannel {
  std::string name;
  std::uint32_t byte_offset = 8;
  std::uint32_t bits = 8;
  std::uint8_t data_type = 0;
  std::uint8_t bit_offset = 0;
  std::uint8_t type = 0;
  std::uint8_t sync = 0;
  std::uint32_t flags = 0;
  std::uint32_t invalidation_bit = 0;
  std::uint64_t conversion = 0;
  std::uint64_t composition = 0;
  std::uint64_t unit = 0;
};

struct MdfGroup {
  std::vector<MdfChannel> channels;
  std::uint64_t count = 0;
  std::uint32_t value_bytes = 9;
  std::uint32_t invalidation_bytes = 0;
  std::uint64_t record_id = 0;
  std::uint16_t flags = 0;
  std::uint64_t remote_master = 0;
};

/// Writes MDF 4 blocks with the numbers of the standard, and shares no constant with the reader.
class MdfBuilder {
 public:
  using Link = std::uint64_t;

  MdfBuilder() {
    bytes.resize(64);
    add("HD", std::vector<Link>(6), std::string(32, '\0'));
  }

  static MdfChannel time() {
    return {.name = "t", .byte_offset = 0, .bits = 64, .data_type = 4, .type = 2, .sync = 1};
  }

  Link add(const std::string& kind, const std::vector<Link>& links, const std::string& data) {
    bytes.resize((bytes.size() + 7) / 8 * 8);
    const Link address = bytes.size();
    bytes += "##" + kind + bytes_of(0U, 24 + (8 * links.size()) + data.size(), links.size());
    for (const Link link : links) bytes += bytes_of(link);
    bytes += data;
    return address;
  }
  void set_link(Link block, std::size_t index, Link to) {
    bytes.replace(block + 24 + (8 * index), 8, bytes_of(to));
  }

  Link text(const std::string& text) { return add("TX", {}, text + '\0'); }

  Link conversion(std::uint8_t type, const std::vector<double>& values, std::vector<Link> links = {}) {
    std::string data = bytes_of(type, '\0', std::uint16_t{0}, static_cast<std::uint16_t>(links.size()),
                                static_cast<std::uint16_t>(values.size()), 0.0, 0.0);
    for (const double value : values) data += bytes_of(value);
    links.insert(links.begin(), 4, 0);
    return add("CC", links, data);
  }

  Link channels(const std::vector<MdfChannel>& all) {
    Link next = 0;
    for (std::size_t index = all.size(); index-- > 0;) {
      const MdfChannel& c = all[index];
      next = add("CN", {next, c.composition, text(c.name), 0, c.conversion, 0, c.unit, 0},
                 bytes_of(c.type, c.sync, c.data_type, c.bit_offset, c.byte_offset, c.bits, c.flags,
                          c.invalidation_bit) +
                     std::string(52, '\0'));
    }
    return next;
  }

  /// Returns the first channel group.
  Link data_group(const std::vector<MdfGroup>& groups, Link data, std::uint8_t record_id_bytes = 0) {
    Link next = 0;
    for (std::size_t index = groups.size(); index-- > 0;) {
      const MdfGroup& g = groups[index];
      next = add("CG", {next, channels(g.channels), text("task"), 0, 0, 0, g.remote_master},
                 bytes_of(g.record_id, g.count, std::uint64_t{g.flags}, g.value_bytes, g.invalidation_bytes));
    }
    const Link group = add("DG", {0, next, data, 0}, bytes_of(std::uint64_t{record_id_bytes}));
    set_link(last_data_group, 0, group);
    last_data_group = group;
    return next;
  }

  Link zipped(const std::string& packed, std::uint64_t size, std::uint8_t method, std::uint32_t columns = 0) {
    return add("DZ", {}, "DT" + bytes_of(method, '\0', columns, size, packed.size()) + packed);
  }

  static std::string deflated(const std::string& data) {
    uLongf size = compressBound(data.size());
    std::string packed(size, '\0');
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(data.data()),
             data.size());
    return packed.substr(0, size);
  }

  Link list(std::vector<Link> blocks, Link next = 0) {
    const auto count = static_cast<std::uint32_t>(blocks.size());
    blocks.insert(blocks.begin(), next);
    return add("DL", blocks, bytes_of(1U, count, std::uint64_t{0}));
  }

  [[nodiscard]] std::filesystem::path save(const std::string& name = "a.mf4") const {
    os::write_file(folder.path() / name, bytes);
    return folder.path() / name;
  }

  std::string bytes = "MDF     4.10    test    " + bytes_of(0U, std::uint16_t{410});
  Link last_data_group = 64;
  os::TemporaryFolder folder;
};

}  // namespace sils::test

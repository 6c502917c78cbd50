#include "bus/mdf/contents.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bus/base/text.hpp"

namespace sils::mdf {
namespace {

using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

constexpr uint64_t kMostArrayElements = 65536;
constexpr int kDeepestComposition = 16;

/// A channel, or a member or an element of one.
struct Member {
  Channel channel;
  Layout layout;
};

std::string why_not_a_number(ChannelType type, const Layout& layout) {
  const auto data_type = static_cast<int>(layout.data_type);
  if ((data_type >= 6 && data_type <= 9) || data_type == 17) return "it holds strings";
  if (data_type == 10) return "it holds byte arrays";
  if (data_type == 11 || data_type == 12) return "it holds MIME data, such as pictures";
  if (data_type == 13 || data_type == 14) return "it holds CANopen dates or times";
  if (data_type == 15 || data_type == 16) return "it holds complex numbers";
  if (data_type > 17) return fmt::format("it has the unknown data type {}", data_type);
  if (type == ChannelType::kVariableLength || type == ChannelType::kMaximumLength ||
      type > ChannelType::kVirtual)
    return "it holds values of variable length";
  if (layout.is_virtual) return {};
  const uint32_t bits = layout.bit_count;
  const bool is_known = layout.is_float() ? bits == 16 || bits == 32 || bits == 64 : bits >= 1 && bits <= 64;
  if (!is_known)
    return fmt::format("it holds {} of {} bits", layout.is_float() ? "floats" : "integers", bits);
  return layout.bit_offset > 7 ? "its bit offset is more than 7" : "";
}

Type raw_type_of(const Layout& layout) {
  if (layout.is_virtual) return Type::kU64;
  const uint32_t bits = layout.bit_count;
  if (layout.is_float()) return bits <= 32 ? Type::kF32 : Type::kF64;
  if (bits == 1 && !layout.is_signed()) return Type::kBool;
  if (bits <= 8) return layout.is_signed() ? Type::kI8 : Type::kU8;
  if (bits <= 16) return layout.is_signed() ? Type::kI16 : Type::kU16;
  if (bits <= 32) return layout.is_signed() ? Type::kI32 : Type::kU32;
  return layout.is_signed() ? Type::kI64 : Type::kU64;
}

/// The sizes and the distances of an array's elements.
struct ArrayShape {
  explicit ArrayShape(const Block& array)
      : first_index_is_fastest((array.field<uint32_t>(4) & 0x40U) != 0),
        byte_step(array.field<std::int32_t>(8)),
        invalidation_step(array.field<uint32_t>(12)) {
    for (std::size_t index = 0; index < array.field<uint16_t>(2) && count <= kMostArrayElements; ++index) {
      sizes.push_back(array.field<uint64_t>(16 + (8 * index)));
      count *= std::min(sizes.back(), kMostArrayElements + 1);
    }
  }

  /// Returns a text such as "[2][0]" for the element that is stored at `position`.
  [[nodiscard]] std::string indexes(uint64_t position) const {
    std::vector<uint64_t> all(sizes.size());
    for (std::size_t step = 0; step < sizes.size(); ++step) {
      const std::size_t dimension = first_index_is_fastest ? step : sizes.size() - 1 - step;
      all[dimension] = position % sizes[dimension];
      position /= sizes[dimension];
    }
    return fmt::format("[{}]", fmt::join(all, "]["));
  }

  bool first_index_is_fastest;
  std::int64_t byte_step;
  uint64_t invalidation_step;
  std::vector<uint64_t> sizes;
  uint64_t count = 1;
};

class ContentsReader {
 public:
  explicit ContentsReader(Contents& contents) : contents_(&contents), budget_(contents.file) {}

  void read() {
    const Block header = visit(kIdentificationBytes, "HD");
    for (Link next = header.link(0); next != 0;) next = read_data_group(visit(next, "DG"));
  }

 private:
  [[nodiscard]] const BlockFile& file() const { return contents_->file; }

  Block visit(Link address, std::string_view kinds) {
    if (!visited_.insert(address).second) file().damaged(address, "two links lead to this block");
    Block block = file().block(address, kinds);
    budget_.spend(block.data.size() + (8 * block.links.size()));
    if (file().unfinalized().last_data_length)
      contents_->block_starts.insert(block.links.begin(), block.links.end());
    return block;
  }

  const std::string& text(Link address) {
    auto found = texts_.find(address);
    if (found == texts_.end()) {
      budget_.spend(address == 0 ? 0 : file().unchecked_head(address, "TX or MD").length);
      found = texts_.emplace(address, file().text(address)).first;
    }
    return found->second;
  }

  void pay_for(const Member& member) {
    const Channel& channel = member.channel;
    budget_.spend(sizeof member + channel.name.size() + channel.short_name.size() + channel.unit.size());
  }

  Link read_data_group(const Block& block) {
    DataGroup data_group{.data = block.link(2), .record_id_bytes = block.field<uint8_t>(0)};
    if (data_group.record_id_bytes > 8) file().damaged(block.address, "a record id has more than 8 bytes");
    for (Link next = block.link(1); next != 0;) {
      const Block group = visit(next, "CG");
      const uint64_t id = data_group.record_id_bytes == 0 ? 0 : group.field<uint64_t>(0);
      if (!data_group.groups.emplace(id, contents_->groups.size()).second)
        file().damaged(next, "two channel groups have the same record id");
      read_channel_group(group, id);
      next = group.link(0);
    }
    contents_->data_groups.push_back(std::move(data_group));
    return block.link(0);
  }

  void read_channel_group(const Block& block, uint64_t record_id) {
    const auto flags = block.field<uint16_t>(16);
    ChannelGroup group{.address = block.address,
                       .data_group = contents_->data_groups.size(),
                       .record_id = record_id,
                       .record_count = block.field<uint64_t>(8),
                       .value_bytes = block.field<uint32_t>(24),
                       .invalidation_bytes = block.field<uint32_t>(28),
                       .has_variable_length = (flags & 1U) != 0,
                       .remote_master = (flags & 8U) != 0 ? block.link(6) : 0};
    for (Member& member : read_channels(group.has_variable_length ? 0 : block.link(1), 0)) {
      Channel& channel = member.channel;
      channel.group = contents_->groups.size() + 1;
      channel.group_name = text(block.link(2));
      budget_.spend(channel.group_name.size());
      if (channel.is_master && !group.master) group.master = contents_->channels.size();
      contents_->channels.push_back(std::move(channel));
      contents_->layouts.push_back(member.layout);
    }
    contents_->groups.push_back(group);
  }

  std::vector<Member> read_channels(Link next, int depth) {
    std::vector<Member> members;
    while (next != 0) {
      const Block block = visit(next, "CN");
      const Member whole = read_channel(block);
      std::ranges::move(parts_of(whole, block.link(1), depth), std::back_inserter(members));
      next = block.link(0);
    }
    return members;
  }

  Member read_channel(const Block& block) {
    const auto type = block.field<ChannelType>(0);
    const auto flags = block.field<uint32_t>(12);
    Layout layout{.data_type = block.field<DataType>(2),
                  .byte_offset = block.field<uint32_t>(4),
                  .bit_offset = block.field<uint8_t>(3),
                  .bit_count = block.field<uint32_t>(8),
                  .is_virtual = type == ChannelType::kVirtual || type == ChannelType::kVirtualMaster,
                  .is_never_valid = (flags & 1U) != 0,
                  .sync = block.field<SyncType>(1),
                  .conversion = block.link(4)};
    if ((flags & 2U) != 0) layout.invalidation_bit = block.field<uint32_t>(16);
    Member member{{.name = text(block.link(2)),
                   .unit = text(block.link(6)),
                   .type = raw_type_of(layout),
                   .is_master = type == ChannelType::kMaster || type == ChannelType::kVirtualMaster,
                   .unsupported = why_not_a_number(type, layout)},
                  layout};
    Channel& channel = member.channel;
    // INCA writes the device after the name, as in "Speed\XCP:1".
    if (contains(channel.name, "\\")) channel.short_name = channel.name.substr(0, channel.name.find('\\'));
    if (layout.conversion != 0) {
      const auto& [unit, keeps_raw_value] = conversion_summary(layout.conversion);
      if (block.link(6) == 0) channel.unit = text(unit);
      if (!keeps_raw_value) channel.type = Type::kF64;
    }
    pay_for(member);
    return member;
  }

  /// Returns the link to the unit, and whether each physical value is the raw value or a text for it.
  const std::pair<Link, bool>& conversion_summary(Link address) {
    if (const auto found = conversions_.find(address); found != conversions_.end()) return found->second;
    const Block block = file().block(address, "CC");
    budget_.spend(block.data.size() + (8 * block.links.size()));
    const auto type = block.field<ConversionType>(0);
    const bool is_identity =
        type == ConversionType::kIdentity ||
        (type == ConversionType::kLinear && block.field<double>(24) == 0 && block.field<double>(32) == 1);
    return conversions_[address] = {block.link(1), is_identity};
  }

  std::vector<Member> parts_of(Member whole, Link composition, int depth) {
    if (composition == 0) return {std::move(whole)};
    if (depth == kDeepestComposition) file().damaged(composition, "structures are nested too deeply");
    const std::string kind = file().unchecked_head(composition, "CN, CA, DS, CL, CV or CU").kind;
    if (kind == "CA") return elements_of(std::move(whole), visit(composition, "CA"), depth);
    if (kind != "CN") {
      whole.channel.unsupported = "it holds data with a dynamic layout";
      return {std::move(whole)};
    }
    std::vector<Member> members = read_channels(composition, depth + 1);
    const std::string prefix = whole.channel.name + ".";
    for (Member& member : members) {
      member.layout.is_never_valid |= whole.layout.is_never_valid;
      if (!member.layout.invalidation_bit) member.layout.invalidation_bit = whole.layout.invalidation_bit;
      Channel& channel = member.channel;
      if (channel.name.starts_with(prefix)) continue;
      if (channel.short_name.empty()) channel.short_name = channel.name;
      channel.name.insert(0, prefix);
      pay_for(member);
    }
    if (!whole.channel.unsupported.empty()) {
      whole.channel.unsupported =
          fmt::format(R"(it is a structure; name a member, such as "{:.100}")", members.front().channel.name);
    }
    whole.channel.has_parts = true;
    members.insert(members.begin(), std::move(whole));
    return members;
  }

  std::vector<Member> elements_of(Member whole, const Block& array, int depth) {
    const ArrayShape shape(array);
    if (array.field<uint8_t>(1) != 0) {
      whole.channel.unsupported = "it is an array whose elements are in separate records";
    } else if (shape.count == 0 || shape.count > kMostArrayElements) {
      whole.channel.unsupported =
          fmt::format("it is an array with none or more than {} elements", kMostArrayElements);
    } else {
      const std::vector<Member> parts = parts_of(whole, array.link(0), depth + 1);
      std::vector<Member> members{whole};
      for (uint64_t position = 0; position < shape.count; ++position) {
        for (const Member& part : parts)
          members.push_back(element(part, whole.channel.name, shape, position));
      }
      members.front().channel.has_parts = true;
      members.front().channel.unsupported =
          fmt::format(R"(it is an array; name an element, such as "{:.100}")", members[1].channel.name);
      return members;
    }
    return {std::move(whole)};
  }

  Member element(Member part, const std::string& array_name, const ArrayShape& shape, uint64_t position) {
    part.channel.name.insert(array_name.size(), shape.indexes(position));
    part.channel.short_name.clear();
    part.layout.byte_offset += position * static_cast<uint64_t>(shape.byte_step);
    if (part.layout.invalidation_bit) *part.layout.invalidation_bit += position * shape.invalidation_step;
    pay_for(part);
    return part;
  }

  Contents* contents_;
  Budget budget_;
  std::set<Link> visited_;
  std::map<Link, std::string> texts_;
  std::map<Link, std::pair<Link, bool>> conversions_;
};

void give_unique_names(std::vector<Channel>& channels) {
  std::map<std::string_view, std::size_t> in_file;
  for (const Channel& channel : channels) ++in_file[channel.name];
  std::map<std::pair<std::string_view, std::size_t>, std::size_t> in_group;
  for (Channel& channel : channels) {
    channel.unique_name = channel.name;
    if (in_file[channel.name] == 1) continue;
    channel.unique_name += fmt::format("@{}", channel.group);
    const std::size_t number = ++in_group[{channel.name, channel.group}];
    if (number > 1) channel.unique_name += fmt::format(".{}", number);
  }
}

}  // namespace

Contents::Contents(const std::filesystem::path& path) : file(path) {
  ContentsReader(*this).read();
  give_unique_names(channels);
  for (std::size_t index = 0; index < channels.size(); ++index) {
    const Channel& channel = channels[index];
    names.emplace(channel.name, index);
    if (channel.unique_name != channel.name) names.emplace(channel.unique_name, index);
    if (!channel.short_name.empty()) names.emplace(channel.short_name, index);
  }
}

}  // namespace sils::mdf

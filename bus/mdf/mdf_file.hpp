#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bus/signal/points.hpp"
#include "bus/signal/signal.hpp"

/// Reads ASAM MDF 4 files. Errors throw `InputError`.
namespace sils::mdf {

struct Channel {
  /// A member of a structure is "Frame.Id", and an element of an array is "Map[2][0]".
  std::string name;
  /// This is `name`, or a name such as "Speed@2" if several channels have that name.
  std::string unique_name;
  /// This is the name without its structure or its device. It is empty if it would equal `name`.
  std::string short_name;
  std::string unit;
  /// The channel groups of a file are counted from 1.
  std::size_t group = 0;
  std::string group_name;
  /// The type that holds each physical value.
  Type type = Type::kF64;
  /// A master channel is the time axis of its group.
  bool is_master = false;
  /// The members of a structure and the elements of an array are channels too.
  bool has_parts = false;
  /// Says why `MdfFile::open` refuses the channel, as in "it holds strings". It is empty for most channels.
  std::string unsupported;
};

/// Is true if a file with this start is an MDF file of any version. Eight bytes are enough.
bool is_mdf(std::string_view start);

struct Contents;

/// Holds the description of the channels. The samples stay in the file.
class MdfFile {
 public:
  explicit MdfFile(const std::filesystem::path& file);

  [[nodiscard]] const std::vector<Channel>& channels() const;

  /// Returns null if no channel has the name. Throws if several have it, and says how to name each.
  [[nodiscard]] const Channel* find(std::string_view name) const;

  /// Returns the texts that the channel has for values. Each comes with the number that `open` gives for it.
  [[nodiscard]] std::vector<EnumEntry> texts(const Channel& channel) const;

  /// Is true if the channel has no valid sample. This also works for most channels that `open` refuses.
  [[nodiscard]] bool is_empty(const Channel& channel) const;

  /// `channel` is one of `channels()`. The source gives physical values, and leaves out the samples that are
  /// marked as invalid, with a warning. A text that is a name in `enumeration` gives the value of that name.
  /// Another text never gives the value of a name. The source may outlive this object.
  [[nodiscard]] PointSource open(const Channel& channel,
                                 const std::vector<EnumEntry>& enumeration = {}) const;

 private:
  std::shared_ptr<const Contents> contents_;
};

}  // namespace sils::mdf

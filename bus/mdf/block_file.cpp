#include "bus/mdf/block_file.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "bus/base/encoding.hpp"
#include "bus/base/text.hpp"
#include "bus/mdf/mdf_file.hpp"

namespace sils::mdf {
namespace {

constexpr std::uint64_t kMebibyte = 1 << 20;
constexpr std::uint64_t kLongestDescriptionBlock = 16 * kMebibyte;

}  // namespace

bool is_mdf(std::string_view start) { return start.starts_with("MDF     ") || start.starts_with("UnFinMF "); }

BlockFile::BlockFile(const std::filesystem::path& file) : bytes_(file) {
  const std::string start = bytes_.read(0, std::min<std::uint64_t>(bytes_.size(), kIdentificationBytes));
  if (!is_mdf(start)) fail(start.empty() ? "the file is empty" : R"(an MDF file must start with "MDF")");
  if (start.size() < kIdentificationBytes) damaged(0, "the file ends inside its identification");
  if (start[8] != '4') {
    fail(fmt::format("this is an MDF file of version {}, but only version 4 can be read; convert it to MDF 4",
                     printable(trim(start.substr(8, 4)))));
  }
  if (start.starts_with("MDF")) return;
  const auto flags = number_at<std::uint16_t>(start, 60);
  if (number_at<std::uint16_t>(start, 62) != 0)
    fail("the file is not finalized, and only the tool that wrote it can finalize it");
  unfinalized_ = {.record_counts = (flags & 0x15U) != 0,
                  .last_data_length = (flags & 0x04U) != 0,
                  .last_data_list = (flags & 0x10U) != 0};
}

BlockHead BlockFile::unchecked_head(Link address, std::string_view kinds) const {
  if (address > bytes_.size() - kBlockHeadBytes)
    damaged(address, fmt::format("expected a {} block, but the file ends before it", kinds));
  const std::string bytes = bytes_.read(address, kBlockHeadBytes);
  BlockHead head{address, bytes.substr(2, 2), number_at<std::uint64_t>(bytes, 8),
                 number_at<std::uint64_t>(bytes, 16)};
  const bool has_capitals = std::ranges::all_of(head.kind, [](char c) { return c >= 'A' && c <= 'Z'; });
  if (!bytes.starts_with("##") || !has_capitals) damaged(address, fmt::format("expected a {} block", kinds));
  if (!contains(kinds, head.kind))
    damaged(address, fmt::format("expected a {} block, but found a {} block", kinds, head.kind));
  return head;
}

void BlockFile::check_length(const BlockHead& head) const {
  if (head.length > bytes_.size() - head.address)
    damaged(head.address, fmt::format("the file ends inside this {} block", head.kind));
  if (head.length < kBlockHeadBytes || head.link_count > (head.length - kBlockHeadBytes) / 8)
    damaged(head.address, fmt::format("the {} block is too short", head.kind));
}

Block BlockFile::block(Link address, std::string_view kinds) const {
  const BlockHead head = unchecked_head(address, kinds);
  check_length(head);
  if (head.length > kLongestDescriptionBlock) {
    fail(fmt::format("the {} block at byte {} is larger than the limit of {} MiB", head.kind, address,
                     kLongestDescriptionBlock / kMebibyte));
  }
  Block block{address, head.kind, std::vector<Link>(head.link_count),
              bytes_.read(address + kBlockHeadBytes, head.length - kBlockHeadBytes)};
  for (std::size_t index = 0; index < block.links.size(); ++index)
    block.links[index] = block.field<Link>(8 * index);
  block.data.erase(0, 8 * block.links.size());
  return block;
}

std::string BlockFile::text(Link address) const {
  if (address == 0) return {};
  const Block found = block(address, "TX or MD");
  std::string text = found.data.substr(0, found.data.find('\0'));
  // The standard asks for UTF-8, but some tools write units such as "°C" in Latin-1.
  if (!is_utf8(text)) text = convert_to_utf8(text, "ISO-8859-1").value_or("");
  if (found.kind == "TX") return text;
  pugi::xml_document document;
  document.load_string(text.c_str());
  return std::string(trim(document.document_element().child("TX").text().get()));
}

void BlockFile::fail(std::string_view cause) const { Origin{bytes_.shown_name(), 0, ""}.fail(cause); }

void BlockFile::damaged(Link address, std::string_view cause) const {
  fail(fmt::format("the MDF file is damaged at byte {}: {}", address, cause));
}

Budget::Budget(const BlockFile& file)
    : file_(&file), left_(std::min((64 * kMebibyte) + (16 * file.bytes().size()), 1024 * kMebibyte)) {}

void Budget::spend(std::uint64_t bytes) {
  if (bytes > left_) file_->fail("the description of the channels is too large to be read");
  left_ -= bytes;
}

}  // namespace sils::mdf

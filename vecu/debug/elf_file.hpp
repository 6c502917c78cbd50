#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "bus/os/descriptor.hpp"

struct Elf;

namespace sils {

/// What the loader sees of a shared library.
class ElfFile {
 public:
  struct Symbol {
    std::string_view name;
    std::uint64_t address = 0;
    bool is_function = false;
    bool is_local = false;
  };

  /// Throws `InputError` for anything but a shared library for this processor.
  explicit ElfFile(const std::filesystem::path& file);

  [[nodiscard]] Elf* handle() const { return elf_.get(); }
  [[nodiscard]] const std::string& shown_name() const { return shown_name_; }
  [[nodiscard]] unsigned pointer_bytes() const;
  /// Whether the address can still be written once the library is loaded.
  [[nodiscard]] bool is_writable(std::uint64_t address) const;
  /// The symbols that it defines, static ones included.
  [[nodiscard]] std::vector<Symbol> defined_symbols() const;

 private:
  struct EndElf {
    void operator()(Elf* elf) const;
  };

  std::string shown_name_;
  os::Descriptor descriptor_;
  std::unique_ptr<Elf, EndElf> elf_;
};

}  // namespace sils

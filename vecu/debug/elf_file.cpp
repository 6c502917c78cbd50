#include "vecu/debug/elf_file.hpp"

#include <gelf.h>

#include "bus/input/input_error.hpp"
#include "bus/os/files.hpp"

namespace sils {
namespace {

bool runs_here(unsigned machine) {
#ifdef __aarch64__
  return machine == EM_AARCH64;
#else
  return machine == EM_X86_64 || machine == EM_386;
#endif
}

/// Calls `visit` with the section's header, its data and each index into it, for all sections of a type.
void for_each_entry(Elf* elf, GElf_Word section_type, const auto& visit) {
  for (Elf_Scn* section = elf_nextscn(elf, nullptr); section != nullptr;
       section = elf_nextscn(elf, section)) {
    GElf_Shdr header{};
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != section_type) continue;
    Elf_Data* data = elf_getdata(section, nullptr);
    if (data == nullptr || header.sh_entsize == 0) continue;
    const auto count = static_cast<int>(data->d_size / header.sh_entsize);
    for (int index = 0; index < count; ++index) visit(header, data, index);
  }
}

}  // namespace

void ElfFile::EndElf::operator()(Elf* elf) const { elf_end(elf); }

ElfFile::ElfFile(const std::filesystem::path& file)
    : shown_name_(display_path(file)), descriptor_(os::open_for_reading(file)) {
  elf_version(EV_CURRENT);
  elf_.reset(elf_begin(descriptor_.get(), ELF_C_READ_MMAP, nullptr));
  const Origin origin{shown_name_, 0, ""};
  GElf_Ehdr header{};
  if (!elf_ || gelf_getehdr(elf_.get(), &header) == nullptr || header.e_type != ET_DYN) {
    origin.fail("not a Linux shared library; build one with -shared -fPIC -g");
  }
  if (!runs_here(header.e_machine)) origin.fail("it was built for another processor; build it for this PC");
}

unsigned ElfFile::pointer_bytes() const { return gelf_getclass(elf_.get()) == ELFCLASS32 ? 4 : 8; }

bool ElfFile::is_writable(std::uint64_t address) const {
  bool writable = false;
  GElf_Phdr segment{};
  for (int index = 0; gelf_getphdr(elf_.get(), index, &segment) != nullptr; ++index) {
    if (address < segment.p_vaddr || address >= segment.p_vaddr + segment.p_memsz) continue;
    if (segment.p_type == PT_GNU_RELRO) return false;
    writable = writable || (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0);
  }
  return writable;
}

std::vector<ElfFile::Symbol> ElfFile::defined_symbols() const {
  std::vector<Symbol> symbols;
  const auto add = [&](const GElf_Shdr& header, Elf_Data* data, int index) {
    GElf_Sym symbol{};
    if (gelf_getsym(data, index, &symbol) == nullptr || symbol.st_shndx == SHN_UNDEF) return;
    const char* name = elf_strptr(elf_.get(), header.sh_link, symbol.st_name);
    if (name == nullptr) return;
    symbols.push_back({name, symbol.st_value, GELF_ST_TYPE(symbol.st_info) == STT_FUNC,
                       GELF_ST_BIND(symbol.st_info) == STB_LOCAL});
  };
  for_each_entry(elf_.get(), SHT_SYMTAB, add);
  if (symbols.empty()) for_each_entry(elf_.get(), SHT_DYNSYM, add);
  return symbols;
}

}  // namespace sils

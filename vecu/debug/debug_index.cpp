#include "vecu/debug/debug_index.hpp"

#include <filesystem>

#include <dwarf.h>

namespace sils::debug {
namespace {

std::vector<std::uint64_t> code_starts(const Die& function) {
  std::vector<std::uint64_t> starts;
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t next = 0; (next = dwarf_ranges(function.raw(), next, &base, &start, &end)) > 0;) {
    starts.push_back(start);
  }
  return starts;
}

class Indexer {
 public:
  DebugIndex run(Dwarf* dwarf) {
    Dwarf_CU* unit = nullptr;
    Dwarf_Die root{};
    while (dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &root, nullptr) == 0) {
      unit_ = Die(root).name();
      visit_children(Die(root), false);
    }
    for (const Die& completion : completions_) complete(completion);
    return std::move(index_);
  }

 private:
  void visit_children(const Die& parent, bool in_function) {
    for (const Die& child : parent.children()) visit(child, in_function);
  }

  void visit_scope(const Die& scope, bool in_function) {
    if (!scope.name().empty()) scopes_.push_back(scope.name());
    visit_children(scope, in_function);
    if (!scope.name().empty()) scopes_.pop_back();
  }

  void visit(const Die& die, bool in_function) {
    switch (die.tag()) {
      case DW_TAG_variable: add(die, index_.variables, in_function); break;
      case DW_TAG_member:
        if (die.has_own(DW_AT_declaration)) add(die, index_.variables, in_function);
        break;
      case DW_TAG_subprogram:
        add(die, index_.functions, in_function);
        if (!die.has_own(DW_AT_declaration)) visit_scope(die, true);
        break;
      case DW_TAG_lexical_block: visit_children(die, in_function); break;
      case DW_TAG_namespace:
        if (die.name() != "std" && !die.name().starts_with("__")) visit_scope(die, in_function);
        break;
      case DW_TAG_structure_type:
      case DW_TAG_class_type:
      case DW_TAG_union_type: visit_scope(die, in_function); [[fallthrough]];
      case DW_TAG_base_type:
      case DW_TAG_enumeration_type:
      case DW_TAG_typedef:
        if (!die.name().empty() && !die.has_own(DW_AT_declaration)) index_.types.emplace(die.name(), die);
        break;
      default: break;
    }
  }

  void add(const Die& die, std::vector<Definition>& list, bool in_function) {
    if (die.has_own(DW_AT_specification) || die.has_own(DW_AT_abstract_origin)) {
      completions_.push_back(die);
    } else if (!die.name().empty()) {
      position_[die.identity()] = list.size();
      list.push_back({die, die.name(), unit_, scopes_, die.flag(DW_AT_external), in_function, false, {}});
      define(list.back(), die);
    }
  }

  void complete(const Die& completion) {
    const Die declaration = completion.first_declaration();
    const auto found = position_.find(declaration.identity());
    if (found == position_.end()) return;
    define((declaration.tag() == DW_TAG_subprogram ? index_.functions : index_.variables)[found->second],
           completion);
  }

  static void define(Definition& definition, const Die& die) {
    if (die.has_own(DW_AT_declaration)) return;
    definition.is_defined = true;
    if (die.tag() == DW_TAG_subprogram) {
      for (const std::uint64_t start : code_starts(die)) definition.addresses.push_back(start);
      if (die.has_own(DW_AT_frame_base)) definition.body = die;
    } else if (const auto address = die.fixed_address()) {
      // The defining entry knows the length of an array that was declared without one.
      definition.die = die;
      definition.addresses = {*address};
    }
  }

  DebugIndex index_;
  std::string_view unit_;
  std::vector<std::string_view> scopes_;
  std::unordered_map<const void*, std::size_t> position_;
  /// These entries are merged at the end, because their declarations may come later.
  std::vector<Die> completions_;
};

}  // namespace

bool Definition::is_function() const { return die.tag() == DW_TAG_subprogram; }

Origin Definition::origin() const {
  Dwarf_Die root{};
  const char* file = dwarf_decl_file(die.raw());
  if (dwarf_diecu(die.raw(), &root, nullptr, nullptr) == nullptr) return {};
  // libdw gives no name for the first file of DWARF 5, which is the compiled one.
  const std::filesystem::path path =
      std::filesystem::path(Die(root).text(DW_AT_comp_dir)) / (file != nullptr ? file : unit);
  return {display_path(path), static_cast<std::size_t>(die.number(DW_AT_decl_line).value_or(0)), ""};
}

std::string_view Definition::symbol() const {
  const std::string_view linkage_name = die.text(DW_AT_linkage_name);
  return linkage_name.empty() ? name : linkage_name;
}

std::string Definition::qualified_name() const {
  std::string text = is_external ? "" : std::filesystem::path(unit).lexically_normal().string() + "::";
  for (const std::string_view scope : scopes) text.append(scope).append("::");
  return text.append(name);
}

DebugIndex index_debug_info(Dwarf* dwarf) { return Indexer().run(dwarf); }

}  // namespace sils::debug

#include "harness/project/cases/expression/names.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include <fmt/format.h>

#include "bus/base/text.hpp"

namespace sils::project {

Vocabulary ExpressionNames::vocabulary() {
  return {[this](const std::string& name) { return scope_->rig().target().signals.find(name).has_value(); },
          [this](const Syntax& name) {
            const std::optional<SignalId> id = find_signal(name);
            return id ? names_of(scope_->signal(*id).enumeration) : std::vector<std::string>();
          }};
}

std::string ExpressionNames::completed(const std::string& name) const {
  return *complete_ ? (*complete_)(name) : name;
}

std::optional<SignalId> ExpressionNames::find_signal(const Syntax& name) {
  if (name.kind != Syntax::Kind::kName && name.kind != Syntax::Kind::kSignalName) return std::nullopt;
  const std::string full = completed(name.text);
  RigScope& rig = scope_->rig();
  if (name.kind == Syntax::Kind::kName && !contains(full, ".")) return rig.target().signals.find(full);
  return rig.resolve(full, source_->origin_at(name.offset));
}

void ExpressionNames::add_signals(const Syntax& part, const Syntax& left_out,
                                  std::vector<SignalId>& signals) {
  if (&part == &left_out) return;
  if (const std::optional<SignalId> id = find_signal(part)) signals.push_back(*id);
  for (const Syntax& inner : part.of) add_signals(inner, left_out, signals);
}

std::optional<Operand> ExpressionNames::find_enum_name(const Syntax& name,
                                                       const std::vector<SignalId>& signals) {
  std::optional<Operand> found;
  for (const SignalId id : signals) {
    const std::vector<EnumEntry>& entries = scope_->signal(id).enumeration;
    const auto entry = std::ranges::find(entries, name.text, &EnumEntry::name);
    if (entry == entries.end()) continue;
    if (!found) found = Operand{.constant = entry->value, .enum_of = id};
    if (found->constant == entry->value) continue;
    source_->origin_at(name.offset)
        .fail(fmt::format(
            R"("{}" is {} for "{}", but {} for "{}"; compare it with just one of them, or write the number)",
            name.text, format_number(found->constant), scope_->signal(found->enum_of.value_or(id)).name,
            format_number(entry->value), scope_->signal(id).name));
  }
  if (found && found->enum_of) scope_->note_name(*found->enum_of);
  return found;
}

Operand ExpressionNames::resolve(const Syntax& name, const Syntax& comparison) {
  const SignalCatalog& declared = scope_->rig().target().signals;
  const bool may_be_enum = name.kind != Syntax::Kind::kSignalName;
  // The left side of "state == state" is the signal, even if an enum value has its name.
  const bool is_left_side = comparison.is_comparison() && &name == comparison.of.data();
  std::vector<SignalId> near;
  if (may_be_enum && !(is_left_side && find_signal(name))) add_signals(comparison, name, near);
  if (std::optional<Operand> value = find_enum_name(name, near)) {
    if (name.kind == Syntax::Kind::kName && declared.find(name.text)) {
      scope_->warn(
          source_->origin_at(name.offset)
              .message(fmt::format(
                  R"("{0}" is read as an enum name, but it is also a signal; write '{0}' for the one, or `{0}` for the other)",
                  name.text)));
    }
    return std::move(*value);
  }
  if (const std::optional<SignalId> id = find_signal(name)) {
    scope_->note_name(*id);
    if (const std::string& full = scope_->signal(*id).name; full != name.text)
      completions_[name.offset] = {name.length, name.kind == Syntax::Kind::kName ? full : "`" + full + "`"};
    return {Operand::Source::kSignal, scope_->signal(*id).type, *id};
  }
  std::vector<SignalId> all(declared.size());
  std::iota(all.begin(), all.end(), 0);
  if (std::optional<Operand> value = find_enum_name(name, all)) return std::move(*value);
  fail_unknown(name, near);
}

void ExpressionNames::fail_unknown(const Syntax& name, const std::vector<SignalId>& near) const {
  const SignalCatalog& declared = scope_->rig().target().signals;
  const Origin where = source_->origin_at(name.offset);
  const bool is_like_signal =
      name.kind == Syntax::Kind::kName &&
      (declared.can_explain(name.text) || !suggestion(name.text, names_of(declared.all())).empty());
  for (const SignalId id : near) {
    const Signal& signal = scope_->signal(id);
    const std::vector<std::string> names = names_of(signal.enumeration);
    if (names.empty() || (is_like_signal && suggestion(name.text, names).empty())) continue;
    where.fail(fmt::format(R"("{}" has no enum name "{}"{})", signal.name, name.text,
                           suggestion_or_list(name.text, names)));
  }
  where.fail(name.kind == Syntax::Kind::kEnumName
                 ? fmt::format(R"(no signal has the enum name "{}")", name.text)
                 : declared.describe_missing(name.text));
}

std::string ExpressionNames::completed_text() const {
  std::string text(source_->text);
  for (const auto& [offset, completion] : std::views::reverse(completions_))
    text.replace(offset, completion.first, completion.second);
  return text;
}

}  // namespace sils::project

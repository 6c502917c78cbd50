#include "vecu/observe/mnemonics.hpp"

#include <ranges>
#include <unordered_map>

#include "bus/base/text.hpp"

namespace sils::observe {
namespace {

using enum Operation;
using Form = Mnemonic::Form;
using Table = std::unordered_map<std::string, Mnemonic>;

void add(Table& table, std::string_view names, const Mnemonic& mnemonic, std::string_view suffix = {}) {
  for (const auto name : std::views::split(names, ' '))
    table[std::string(name.begin(), name.end()).append(suffix)] = mnemonic;
}

void add_integers(Table& table, std::string_view suffix, std::uint8_t size) {
  const auto add_sized = [&](std::string_view names, Operation operation, bool sets_flags,
                             Form form = Form::kPlain, std::int8_t constant = 0) {
    add(table, names, {operation, size, size, sets_flags, false, form, constant}, suffix);
  };
  add_sized("mov movabs", kMove, false);
  add_sized("push", kMove, false, Form::kPush);
  add_sized("pop ret nop", kNothing, false);
  add_sized("lea", kAddress, false);
  add_sized("add", kAdd, true);
  add_sized("inc", kAdd, true, Form::kWithConstant, 1);
  add_sized("dec", kAdd, true, Form::kWithConstant, -1);
  add_sized("sub", kSubtract, true);
  add_sized("neg", kMultiply, true, Form::kWithConstant, -1);
  add_sized("imul mul", kMultiply, true, Form::kMultiply);
  add_sized("idiv div", kDivide, true, Form::kSourceOnly);
  add_sized("and", kAnd, true);
  add_sized("or", kOr, true);
  add_sized("xor", kXor, true);
  add_sized("not", kXor, false, Form::kWithConstant, -1);
  add_sized("sal shl", kShiftLeft, true, Form::kWithConstant, 1);
  add_sized("shr", kShiftRight, true, Form::kWithConstant, 1);
  add_sized("sar", kShiftRightWithSign, true, Form::kWithConstant, 1);
  add_sized("rol ror bswap shld shrd xchg xadd cmpxchg bts btr btc", kUpdate, true);
  add_sized("bsf bsr tzcnt lzcnt popcnt", kConvert, true);
  add_sized("cmp bt", kCompare, true);
  add_sized("test", kTest, true);
  add(table, "adc sbb", {kUpdate, size, size, true, true}, suffix);
  add(table, "cvtsi2ss", {kConvert, size, 4}, suffix);
  add(table, "cvtsi2sd", {kConvert, size, 8}, suffix);
  add(table, "cvttss2si cvtss2si", {kConvert, 4, size}, suffix);
  add(table, "cvttsd2si cvtsd2si", {kConvert, 8, size}, suffix);
  if (size == 0) return;
  for (const auto& [letter, narrow] : {std::pair("b", 1), {"w", 2}, {"l", 4}}) {
    add(table, std::string("movz") + letter, {kMove, static_cast<std::uint8_t>(narrow), size}, suffix);
    add(table, std::string("movs") + letter, {kSignExtend, static_cast<std::uint8_t>(narrow), size}, suffix);
  }
}

void add_sse(Table& table) {
  for (const auto& [suffix, size] : {std::pair<const char*, std::uint8_t>("ss", 4), {"sd", 8}}) {
    add(table, "mov", {kMove, size, size}, suffix);
    add(table, "sqrt", {kConvert, size, size}, suffix);
    add(table, "add sub mul div min max cmpeq cmpneq cmplt cmple cmpnlt cmpnle cmpunord cmpord",
        {kUpdate, size, size}, suffix);
    add(table, "comi ucomi", {kCompare, size, size, true}, suffix);
  }
  add(table, "cvtss2sd", {kConvert, 4, 8});
  add(table, "cvtsd2ss", {kConvert, 8, 4});
  add(table, "movd", {kMove, 4, 4});
  add(table, "movlps movlpd", {kMove, 8, 8});
  add(table, "movhps movhpd", {kUpdate, 8, 8});
  add(table, "movaps movapd movups movupd movdqa movdqu", {kMove, 16, 16});
  add(table, "pxor xorps xorpd", {kXor, 16, 16});
}

void add_x87(Table& table) {
  for (const auto& [suffix, size] :
       {std::pair<const char*, std::uint8_t>("", 8), {"s", 4}, {"l", 8}, {"t", 10}}) {
    add(table, "fld", {kConvert, size, 8, false, false, Form::kToX87}, suffix);
    add(table, "fst fstp", {kConvert, 8, size, false, false, Form::kFromX87}, suffix);
    add(table, "fadd fsub fsubr fmul fdiv fdivr", {kUpdate, size, 8, false, false, Form::kToX87}, suffix);
  }
  for (const auto& [suffix, size] :
       {std::pair<const char*, std::uint8_t>("s", 2), {"l", 4}, {"ll", 8}, {"q", 8}}) {
    add(table, "fild", {kConvert, size, 8, false, false, Form::kToX87}, suffix);
    add(table, "fist fistp fisttp", {kConvert, 8, size, false, false, Form::kFromX87}, suffix);
  }
  add(table, "fldz fld1", {kConvert, 8, 8, false, false, Form::kToX87});
  add(table, "fcomi fcomip fucomi fucomip fcompi fucompi", {kCompare, 8, 8, true});
  add(table, "fnstcw fldcw fxch", {kNothing});
}

Table list_mnemonics() {
  Table table;
  add_integers(table, "", 0);
  for (const char* suffix : {"b", "w", "l", "q"}) add_integers(table, suffix, size_of_suffix(*suffix));
  add_sse(table);
  add_x87(table);
  add(table, "cbtw", {kSignExtend, 1, 2, false, false, Form::kWidensAx});
  add(table, "cwtl", {kSignExtend, 2, 4, false, false, Form::kWidensAx});
  add(table, "cltq", {kSignExtend, 4, 8, false, false, Form::kWidensAx});
  add(table, "cwtd", {kConvert, 2, 2, false, false, Form::kFillsDx});
  add(table, "cltd", {kConvert, 4, 4, false, false, Form::kFillsDx});
  add(table, "cqto", {kConvert, 8, 8, false, false, Form::kFillsDx});
  return table;
}

}  // namespace

Mnemonic find_mnemonic(std::string_view name) {
  static const Table table = list_mnemonics();
  if (const auto found = table.find(std::string(name)); found != table.end()) return found->second;
  if (name.starts_with("set")) return {kFromFlags, 0, 1, false, true};
  if (name.starts_with("prefetch")) return {kNothing};
  return {.uses_flags = name.starts_with("cmov")};
}

std::uint8_t size_of_suffix(char letter) {
  const std::size_t power = std::string_view("bwlq").find(letter);
  return power != std::string_view::npos ? static_cast<std::uint8_t>(1U << power) : 1;
}

}  // namespace sils::observe

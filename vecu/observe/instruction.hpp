#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// Reads the x86 assembly code of an unoptimised build, and adds the probes of `sils why` to it.
namespace sils::observe {

/// The general registers have the processor's numbers. The halves of the SSE registers follow.
enum Register : std::uint8_t {
  kAx = 0,
  kCx = 1,
  kDx = 2,
  kSp = 4,
  kBp = 5,
  kSi = 6,
  kDi = 7,
  kR8 = 8,
  kR9 = 9,
  kFirstSse = 16,
  kFirstUpperSse = 32,
  kFlags = 48,
  /// This stands for all registers of the x87 unit.
  kX87 = 49,
  kNoRegister = 50
};

struct Operand {
  enum class Kind : std::uint8_t { kNone, kImmediate, kRegister, kMemory };

  Kind kind = Kind::kNone;
  std::uint8_t size = 0;
  /// For memory, this is the base.
  std::uint8_t reg = kNoRegister;
  std::uint8_t index = kNoRegister;
  /// This is 0 for the place to which a value is pushed.
  std::uint8_t scale = 1;
  /// This is 8 for a register such as ah.
  std::uint8_t first_bit = 0;
  /// This is a position in `Unit::symbols`, or 0.
  std::uint32_t symbol = 0;
  std::int64_t number = 0;

  [[nodiscard]] bool is_memory() const { return kind == Kind::kMemory; }
};

/// Instructions are told apart only as far as that changes which bits of a result depend on which operand.
enum class Operation : std::uint8_t {
  kNothing,
  /// The next ones write the target without reading it.
  kMove,
  kSignExtend,
  kConvert,
  kAddress,
  kFromFlags,
  /// The next ones read both operands, and write the target.
  kAdd,
  kSubtract,
  kMultiply,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  kShiftRightWithSign,
  kUpdate,
  /// The next ones write only the flags.
  kCompare,
  kTest,
  /// These work on the registers ax and dx.
  kWideMultiply,
  kDivide,
  kBranch,
  kJump,
  kCall,
  kCopyBlock,
  kFillBlock,
  kCompareBlocks,
  /// The function has set its frame pointer, or is about to give it up.
  kEnter,
  kReturn,
  /// The firmware may wait here.
  kLap
};

struct Instruction {
  Operation operation = Operation::kNothing;
  bool sets_flags = false;
  bool uses_flags = false;
  bool starts_block = false;
  /// The instruction comes before the first statement of its function.
  bool is_in_prologue = false;
  Operand source;
  Operand target;
  /// A branch or a jump goes to this instruction of the unit, or out of its function if this is 0.
  std::uint32_t destination = 0;
  /// These are positions in the unit's lists.
  std::uint32_t function = 0;
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  /// The instruction's line starts here in the text.
  std::uint32_t text_offset = 0;

  [[nodiscard]] bool reads_target() const {
    return operation >= Operation::kAdd && operation <= Operation::kTest;
  }
  [[nodiscard]] bool writes_target() const {
    return operation >= Operation::kMove && operation <= Operation::kUpdate;
  }
  /// Returns the operand that the instruction reads from memory, or null.
  [[nodiscard]] const Operand* loaded() const {
    if (source.is_memory() && operation != Operation::kAddress) return &source;
    return target.is_memory() && reads_target() ? &target : nullptr;
  }
  [[nodiscard]] bool stores() const { return target.is_memory() && writes_target(); }
  [[nodiscard]] bool ends_block() const {
    return operation == Operation::kBranch || operation == Operation::kJump ||
           operation == Operation::kReturn;
  }
};

struct Symbol {
  std::string name;
  /// The unit defines the symbol, and no other unit sees it.
  bool is_private = false;
};

/// A function has the instructions from `first` up to `end`. The first of them is its `kEnter`.
struct Function {
  std::uint32_t symbol = 0;
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// The code of one source. The first instruction and the first symbol stand for none.
struct Unit {
  std::vector<Instruction> instructions{1};
  std::vector<Symbol> symbols{1};
  std::vector<Function> functions;
  /// The paths are as the compiler gave them.
  std::vector<std::string> files;
};

/// The log names an instruction by the number of its unit, followed by this many bits for its position.
inline constexpr unsigned kPositionBits = 20;

inline std::uint64_t mask_of(unsigned bytes) {
  return bytes >= 8 ? ~std::uint64_t{0} : (std::uint64_t{1} << (8 * bytes)) - 1;
}

}  // namespace sils::observe

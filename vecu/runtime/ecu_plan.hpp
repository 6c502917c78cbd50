#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "bus/signal/component.hpp"
#include "bus/signal/condition.hpp"
#include "bus/signal/conversion.hpp"
#include "vecu/runtime/physical_form.hpp"

/// The plan describes ECU software with every name resolved to an offset. It contains no pointers, so it can
/// be sent to a worker.
namespace sils::runtime {

/// A location is the place in memory that a C path names.
struct Location {
  /// The glue is a small generated library that holds instances, stubs and calls with arguments.
  enum class Base : std::uint8_t { kLibrary, kGlue, kAbsolute };

  Base base = Base::kLibrary;
  std::uint64_t offset = 0;
  /// For each pointer in the path, the pointer is followed and then this offset is added.
  std::vector<std::uint64_t> hops;
  Type type = Type::kU8;
  /// For a bitfield, these are its first bit within the first byte, and its width.
  std::uint8_t bit_offset = 0;
  std::uint8_t bit_count = 0;
  /// The loader may have put a `const volatile` calibration parameter in read-only memory.
  bool may_be_read_only = false;
  /// Errors show the path as the user wrote it.
  std::string path;

  /// Returns the offset that applies after the last pointer.
  [[nodiscard]] std::uint64_t last_offset() const { return hops.empty() ? offset : hops.back(); }
  void move_by(std::uint64_t bytes) { (hops.empty() ? offset : hops.back()) += bytes; }
};

/// Returns true if two locations overlap, given the resolved byte address of each.
inline bool share_bits(const Location& left, std::uint64_t left_byte, const Location& right,
                       std::uint64_t right_byte) {
  const auto width = [](const Location& location) {
    return location.bit_count != 0 ? location.bit_count : 8 * size_in_bytes(location.type);
  };
  const std::uint64_t left_bit = (8 * left_byte) + left.bit_offset;
  const std::uint64_t right_bit = (8 * right_byte) + right.bit_offset;
  return left_bit < right_bit + width(right) && right_bit < left_bit + width(left);
}

struct EcuBinding {
  SignalLink link;
  Location location;
  std::string signal_name;
  /// This is set for a conversion that is not linear. The link then converts to and from the physical value.
  std::optional<PhysicalForm> form;
};

enum class FramePart : std::uint8_t { kId, kLength, kData, kExtended, kFd };
inline constexpr std::array<std::string_view, 5> kFramePartNames = {"id", "length", "data", "extended", "fd"};

/// Moves one value to or from an argument or result of a function.
struct Transfer {
  enum class Kind : std::uint8_t {
    kFromSignal,
    kToSignal,
    kFromConstant,
    kFromTime,
    kFromVariable,
    kFromAddress,
    kFromFrame,
    kToFrame,
    /// A match moves nothing. A stub's variant applies only if the argument equals the constant.
    kMatch,
    /// The argument is the time for which the caller sleeps.
    kToSleep,
  };

  Kind kind = Kind::kFromConstant;
  /// 0 is the result, and the arguments count from 1.
  std::uint32_t slot = 0;
  /// The place is relative to the slot. Its path describes the transfer in errors.
  Location place;
  /// For a variable, only the conversion counts.
  SignalLink link;
  /// For a time, this is the number of nanoseconds in one unit.
  Value constant = 0;
  /// For a sleep, this is the length of one count.
  double nanoseconds = 0;
  Location source;
  FramePart part = FramePart::kId;
  /// For a frame's data, this is the size of the place, or 0 if the place is a pointer to the data.
  std::uint32_t data_bytes = 0;
};

struct EcuCall {
  static constexpr std::size_t kMostArguments = 64;

  /// The offset is in the library.
  std::uint64_t function = 0;
  /// The adapter is in the glue, and passes the slots as the function's arguments. A void(void) function
  /// needs no adapter.
  std::optional<std::uint64_t> adapter;
  std::vector<Transfer> before;
  std::vector<Transfer> after;
};

/// A handler with this number has no place in an interrupt controller.
inline constexpr int kNoIrq = 496;

/// These keys apply to tasks, events and receivers.
struct InterruptPlan {
  /// The handler is due only while this is not zero.
  std::optional<Location> enabled;
  int irq = kNoIrq;
  /// A receiver that belongs to a peripheral is a hardware function, and no handler.
  bool is_hardware = false;
};

struct EcuEvent {
  EcuCall call;
  Condition when;
  InterruptPlan interrupt;
};

/// What a stub does to the processor, in this order.
struct StubActions {
  std::optional<bool> turns_interrupts_on;
  bool waits_for_interrupt = false;
  bool resets = false;
};

struct StubVariant {
  /// The matches come first.
  std::vector<Transfer> transfers;
  std::optional<SignalLink> counter;
  /// The frame that the transfers build is sent on this bus.
  std::optional<std::uint32_t> transmits_on;
  StubActions actions;
};

/// This call passes the frames of one bus to an ECU.
struct EcuReceiver {
  std::uint32_t bus = 0;
  /// The list is sorted. Without a list, the ECU receives all frames.
  std::optional<std::vector<std::uint32_t>> messages;
  /// These variables are filled before the call. Their places are not relative to a slot.
  std::vector<Transfer> variables;
  EcuCall call;
  InterruptPlan interrupt;
};

struct Stub {
  std::string name;
  std::vector<StubVariant> variants;
  /// If this is not empty, a call that matches no variant gives this warning. If it is the stub's name, the
  /// call is listed as not modelled.
  std::string unmodelled;
};

/// This pointer is set before init.
struct EcuPointer {
  Location pointer;
  /// A null pointer has no target.
  std::optional<Location> target;
};

/// Replaces a symbol's address, which the loader wrote into a word of the library, with another address.
struct Redirection {
  std::uint64_t word = 0;
  Location::Base base = Location::Base::kGlue;
  std::uint64_t target = 0;
};

inline constexpr std::uint64_t kLowestRegister = 0x10000;
inline constexpr std::string_view kLowAddressAdvice =
    "Linux maps nothing below 0x10000; move the addresses with a -D flag, or define the register macros "
    "again in a forced include";

struct RegisterRange {
  std::uint64_t address = 0;
  std::uint64_t size = 0;

  [[nodiscard]] bool overlaps(const RegisterRange& other) const {
    return address < other.address + other.size && other.address < address + size;
  }
  /// Returns the smallest range that contains both.
  [[nodiscard]] RegisterRange around(const RegisterRange& other) const {
    if (size == 0 || other.size == 0) return size == 0 ? other : *this;
    const std::uint64_t start = std::min(address, other.address);
    return {start, std::max(address + size, other.address + other.size) - start};
  }
};

/// Large memory of which firmware writes little, and only from code with hooks.
struct ChipMemory {
  RegisterRange range;
  /// Flash starts with all bits set, and keeps its contents without power.
  bool is_flash = false;
};

struct MemoryBlock {
  /// The path to this location contains no pointer.
  Location location;
  std::uint32_t size = 0;
};

struct EcuTask {
  EcuCall call;
  Rate rate;
  InterruptPlan interrupt;
};

struct RegisterPlan {
  RegisterRange range;
  Value reads_one = 0;
  Value reads_zero = 0;
  Value write_one_clears = 0;
  /// These are the offsets of functions in the library.
  std::optional<std::uint64_t> on_read;
  std::optional<std::uint64_t> on_write;
};

/// This handler runs when a pack or the code itself makes the interrupt pending.
struct VectorPlan {
  int irq = 0;
  EcuCall call;
};

struct MainLoopPlan {
  /// The start-up is over when main enters one of these loops. The list is sorted.
  std::vector<std::uint32_t> numbers;
  /// Otherwise, a return from main also ends the start-up.
  bool must_be_entered = false;
  /// The target names a function, and the number is that of its start.
  bool is_named = false;
  /// These take the place of the main loops in any other thread. The list is sorted.
  std::vector<std::uint32_t> task_loops;
};

struct FirmwarePlan {
  static constexpr std::uint64_t kDefaultClockHz = 48'000'000;

  std::optional<EcuCall> main;
  std::optional<std::uint64_t> clock_hz;
  /// These are offsets in the library: of its `sils_link`, and of its list of SILS_AT_POWER_UP functions.
  std::uint64_t link = 0;
  RegisterRange power_up_functions;
  MainLoopPlan main_loops;
  /// These are the sections with the variables of the library, and of the glue.
  std::vector<MemoryBlock> data;
  std::vector<RegisterPlan> registers;
  std::vector<VectorPlan> vectors;
  /// The variable at this offset in the library shows the tasks of these names.
  std::uint64_t task_view = 0;
  std::vector<std::string> task_names;
};

struct EcuParameter {
  Location location;
  Value value = 0;
  /// The run is void if the code replaces this value.
  bool is_calibration = false;
};

struct LibraryFile {
  std::string path;
  /// The offsets are valid only for this file, so loading checks that the file has not changed.
  std::string stamp;
  /// This is for a library that `sils` did not link, because the loader could replace its functions with
  /// libc's functions of the same name.
  bool prefer_own_symbols = false;
};

/// The functions of a library that was built to be measured.
struct Probe {
  /// Writes the counters to the buffer if they fit, and returns their size.
  using Read = unsigned (*)(char* buffer, unsigned room);
  using Select = void (*)(unsigned mutant, unsigned long long most_laps);

  std::uint64_t read = 0;
  std::optional<std::uint64_t> select;
};

/// Selects one of the mutants that were inserted into a library.
struct MutantChoice {
  /// 0 selects no mutant.
  std::uint32_t number = 0;
  /// The limit is for the iterations of all loops together. Exceeding it counts as a hang.
  std::uint64_t most_laps = 0;
};

/// An observed build finds its log through the pointers at these offsets.
struct ObservedImage {
  std::uint64_t log_in_library = 0;
  std::uint64_t log_in_glue = 0;
};

/// What is loaded and mapped for an ECU.
struct EcuImage {
  LibraryFile library;
  std::optional<LibraryFile> glue;
  /// The stubs find the host at this offset in the glue.
  std::uint64_t host_link = 0;
  std::vector<Redirection> redirections;
  std::vector<RegisterRange> registers;
  /// Each of these ranges is also one of the registers.
  std::vector<ChipMemory> chip_memory;
  std::vector<MemoryBlock> nvm;
  /// The ECU has state on the heap or in thread storage, so only reloading the library resets the ECU.
  bool reset_by_reloading = false;
  std::optional<Probe> probe;
  /// In firmware and in code that can be tuned, these constructors of global objects run at each power-up,
  /// and not when the library is loaded. They then see the calibration.
  RegisterRange constructors;
  std::optional<ObservedImage> observed;
};

struct EcuPlan {
  EcuImage image;
  Phase phase = Phase::kController;
  std::vector<EcuPointer> pointers;
  std::vector<EcuParameter> parameters;
  std::vector<EcuCall> init;
  std::vector<EcuEvent> events;
  std::vector<EcuTask> tasks;
  std::vector<EcuBinding> inputs;
  std::vector<EcuBinding> outputs;
  std::vector<Stub> stubs;
  std::vector<EcuReceiver> receivers;
  std::optional<SignalLink> power;
  std::optional<FirmwarePlan> firmware;

  /// Calls `visit` with each `SignalLink` through which the ECU's own code reads, or writes, a signal.
  void for_each_link(Transfer::Kind direction, const auto& visit) const {
    const auto visit_transfers = [&](const std::vector<Transfer>& transfers) {
      for (const Transfer& transfer : transfers) {
        if (transfer.kind == direction) visit(transfer.link);
      }
    };
    const bool writes = direction == Transfer::Kind::kToSignal;
    const auto visit_call = [&](const EcuCall& call) { visit_transfers(writes ? call.after : call.before); };
    for (const EcuBinding& binding : writes ? outputs : inputs) visit(binding.link);
    for (const EcuCall& call : init) visit_call(call);
    if (firmware && firmware->main) visit_call(*firmware->main);
    for (const EcuEvent& event : events) visit_call(event.call);
    for (const EcuTask& task : tasks) visit_call(task.call);
    for (const EcuReceiver& receiver : receivers) visit_call(receiver.call);
    for (const Stub& stub : stubs) {
      for (const StubVariant& variant : stub.variants) {
        visit_transfers(variant.transfers);
        if (writes && variant.counter) visit(*variant.counter);
      }
    }
  }
};

struct ExposedVariable {
  Location location;
  /// Without this, the case sees the raw value.
  std::optional<PhysicalForm> form;
};

/// What one case adds to an ECU.
struct EcuSetup {
  std::vector<EcuParameter> parameters;
  std::vector<ExposedVariable> variables;
  MutantChoice mutant;
  /// This is an encoded `PreemptionPlan`, or empty.
  std::string preemptions;
};

}  // namespace sils::runtime

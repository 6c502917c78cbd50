#pragma once

#include <string>
#include <vector>

#include "bus/component.hpp"
#include "bus/conversion.hpp"

/// ECU software with every name resolved to an offset. It holds no pointers, so it can go to a worker.
namespace sils {

/// Where a C path leads.
struct Location {
  /// From the library's load address.
  std::uint64_t offset = 0;
  /// For each pointer on the way: follow it, then add this.
  std::vector<std::uint64_t> hops;
  Type type = Type::kU8;
  /// For a bitfield: its first bit within the first byte, and its width.
  std::uint8_t bit_offset = 0;
  std::uint8_t bit_count = 0;
  /// As the user wrote it, for errors.
  std::string path;

  void fields(auto& archive) { archive(offset, hops, type, bit_offset, bit_count, path); }
};

struct EcuBinding {
  SignalLink link;
  Location location;
  std::string signal_name;

  void fields(auto& archive) { archive(link, location, signal_name); }
};

struct EcuCall {
  /// From the library's load address.
  std::uint64_t function = 0;

  void fields(auto& archive) { archive(function); }
};

struct EcuTask {
  EcuCall call;
  Rate rate;

  void fields(auto& archive) { archive(call, rate); }
};

struct EcuParameter {
  Location location;
  Value value = 0;

  void fields(auto& archive) { archive(location, value); }
};

struct LibraryFile {
  std::string path;
  /// The offsets hold for this one file only, so loading checks that it is still the same.
  std::string stamp;
  /// One that `sils` did not link may leave its own functions open to be taken for libc's.
  bool prebuilt = false;

  void fields(auto& archive) { archive(path, stamp, prebuilt); }
};

struct EcuPlan {
  LibraryFile library;
  Phase phase = Phase::kController;
  std::vector<EcuCall> init;
  std::vector<EcuTask> tasks;
  std::vector<EcuBinding> inputs;
  std::vector<EcuBinding> outputs;
  std::vector<EcuParameter> parameters;

  void fields(auto& archive) { archive(library, phase, init, tasks, inputs, outputs, parameters); }
};

/// What one case adds to an ECU.
struct EcuSetup {
  std::vector<EcuParameter> parameters;
  std::vector<Location> variables;

  void fields(auto& archive) { archive(parameters, variables); }
};

}  // namespace sils

sils_runtime_library(sils_vecu_runtime
  SOURCES
    runtime/call_bridge.cpp runtime/ecu_ports.cpp runtime/frame_bridge.cpp runtime/virtual_ecu.cpp
    runtime/virtual_ecu_power.cpp
    runtime/memory/address_sanitizer.cpp runtime/memory/ecu_memory.cpp runtime/memory/loaded_library.cpp
    runtime/memory/memory_access.cpp runtime/memory/register_space.cpp
  PUBLIC sils_bus_runtime)

sils_library(sils_vecu
  SOURCES
    bind/bound_ecu.cpp bind/c_path.cpp bind/call_binder.cpp bind/ecu_objects.cpp bind/glue.cpp bind/imports.cpp
    bind/linked_ecu.cpp
    build/cached_command.cpp build/compiler_confinement.cpp build/ecu_builder.cpp build/hidden_record.cpp
    build/shift_jis.cpp build/toolchain.cpp
    debug/c_type.cpp debug/debug_index.cpp debug/debug_info.cpp debug/die.cpp debug/elf_file.cpp debug/source_map.cpp
    spec/call_spec.cpp spec/can_spec.cpp spec/ecu_spec.cpp
  PUBLIC sils_bus sils_vecu_runtime
  PRIVATE PkgConfig::libdw)

sils_test(vecu_test
  SOURCES
    tests/binding_test.cpp tests/build_test.cpp tests/call_test.cpp tests/hardware_test.cpp tests/power_test.cpp
    tests/sanitizer_test.cpp tests/stub_test.cpp
  LINK sils_test_support)

sils_runtime_library(sils_bus_runtime
  SOURCES
    can/frame.cpp can/signal_layout.cpp
    can/runtime/can_bus.cpp can/runtime/can_network.cpp can/runtime/can_wire.cpp can/runtime/frame_bits.cpp
    can/runtime/raw_frame.cpp
    can/runtime/messages/checksum.cpp can/runtime/messages/message_packer.cpp
    can/runtime/messages/message_receiver.cpp can/runtime/messages/message_sender.cpp
    condition.cpp conversion.cpp value.cpp)

sils_library(sils_bus
  SOURCES
    can/bus_catalog.cpp can/bus_spec.cpp can/frame_json.cpp
    can/dbc/attributes.cpp can/dbc/database.cpp can/dbc/lexer.cpp can/dbc/multiplexing.cpp can/dbc/parser.cpp
    can/dbc/signal_meaning.cpp can/dbc/signal_range.cpp
    input/condition_json.cpp input/csv_table.cpp input/input_error.cpp input/json_document.cpp input/json_parser.cpp
    input/number_style.cpp input/signal_json.cpp input/text_file.cpp input/zip_archive.cpp
    os/files.cpp os/process.cpp os/scratch_folder.cpp
    os/confine/call_filter.cpp os/confine/call_gate.cpp os/confine/confinement.cpp os/confine/file_rules.cpp
    output/json_output.cpp output/log.cpp
    trace/asc_export.cpp trace/csv_export.cpp trace/decoded_trace.cpp trace/export.cpp trace/hasher.cpp
    trace/mdf_export.cpp trace/trace.cpp trace/trace_file.cpp
    signal.cpp
  PUBLIC sils_bus_runtime Boost::headers fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::libseccomp PkgConfig::libzip PkgConfig::xxhash spdlog::spdlog)

file(RELATIVE_PATH helpers "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBEXECDIR}/sils")
set_source_files_properties(os/process.cpp PROPERTIES COMPILE_DEFINITIONS SILS_HELPERS_FROM_BIN="${helpers}")

sils_test(bus_tests
  SOURCES
    tests/can_wire_test.cpp tests/dbc_packing_test.cpp tests/dbc_test.cpp tests/input_test.cpp tests/mdf_test.cpp
    tests/trace_test.cpp tests/value_test.cpp
  LINK sils_bus)

sils_fuzzer(csv tests/fuzz/csv.cpp sils_bus)
sils_fuzzer(dbc tests/fuzz/dbc.cpp sils_bus)
sils_fuzzer(trace tests/fuzz/trace.cpp sils_bus)

// For the sanitized build. A finding aborts, since its usual status of 1 is one that tests expect.

// NOLINTBEGIN(*-reserved-identifier, readability-identifier-naming): the sanitizers' names for them
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() { return "abort_on_error=1"; }
extern "C" [[gnu::visibility("default")]] const char* __ubsan_default_options() {
  return "abort_on_error=1:print_stacktrace=1";
}
// NOLINTEND(*-reserved-identifier, readability-identifier-naming)

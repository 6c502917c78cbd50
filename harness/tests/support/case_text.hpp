#pragma once

#include <string>

#include <fmt/core.h>

/// The commonest steps and checks as JSON text. `more` is further members, such as `"label": "on"`.
namespace sils::test {

inline std::string after_comma(const std::string& more) { return more.empty() ? "" : ", " + more; }

inline std::string set(const std::string& signal, double value, const std::string& more = "") {
  return fmt::format(R"({{"type": "SET", "signal": "{}", "value": {}{}}})", signal, value, after_comma(more));
}

inline std::string force(const std::string& signal, double value, const std::string& more = "") {
  return fmt::format(R"({{"type": "FORCE", "signal": "{}", "value": {}{}}})", signal, value,
                     after_comma(more));
}

inline std::string release(const std::string& signal) {
  return fmt::format(R"({{"type": "RELEASE", "signal": "{}"}})", signal);
}

inline std::string vary(const std::string& signal, double low, double high) {
  return fmt::format(R"({{"type": "SET", "signal": "{}", "value": {{"vary": [{}, {}]}}}})", signal, low,
                     high);
}

inline std::string wait_time(double seconds, const std::string& more = "") {
  return fmt::format(R"({{"type": "WAIT_TIME", "value": {}{}}})", seconds, after_comma(more));
}

inline std::string wait_until(const std::string& condition, double timeout, const std::string& more = "") {
  return fmt::format(R"({{"type": "WAIT_UNTIL", "condition": {}, "timeout": {}{}}})", condition, timeout,
                     after_comma(more));
}

inline std::string play(const std::string& signal, const std::string& more) {
  return fmt::format(R"({{"type": "PLAY", "signal": "{}", {}}})", signal, more);
}

inline std::string compare(const std::string& op, const std::string& signal, double expected,
                           const std::string& more = "") {
  return fmt::format(R"({{"op": "{}", "signal": "{}", "expected": {}{}}})", op, signal, expected,
                     after_comma(more));
}

inline std::string eq(const std::string& signal, double expected, const std::string& more = "") {
  return compare("eq", signal, expected, more);
}

inline std::string always(const std::string& condition, const std::string& more = "") {
  return fmt::format(R"({{"op": "always", "that": {}{}}})", condition, after_comma(more));
}

inline std::string response(const std::string& when, const std::string& then, const std::string& more) {
  return fmt::format(R"({{"op": "response", "when": {}, "then": {}, {}}})", when, then, more);
}

}  // namespace sils::test

#pragma once

#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <stop_token>

#include "tools/http/message.hpp"
#include "tools/http/url.hpp"

namespace sils::http {

/// No whole answer arrived. An answer with any status is not one of these.
class TransportError : public std::runtime_error {
 public:
  enum class Cause : std::uint8_t { kConnection, kCertificate, kTimeout, kCancelled, kTooLarge };

  TransportError(Cause cause, const std::string& message) : std::runtime_error(message), cause_(cause) {}
  [[nodiscard]] Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

struct Call {
  std::string method = "POST";
  Url url;
  Headers headers;
  /// JSON.
  std::string body;
  /// For the whole exchange.
  std::chrono::milliseconds timeout = std::chrono::minutes(10);
  std::uint64_t largest_reply = std::uint64_t{32} << 20U;
  std::stop_token stop;
};

/// One request on a connection of its own, on the caller's thread. It follows no redirect and uses no proxy.
/// HTTPS trusts the system's certificates, or those of SSL_CERT_FILE and SSL_CERT_DIR. Throws
/// `TransportError`.
Response send(const Call& call);

}  // namespace sils::http

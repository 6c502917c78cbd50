#include "tools/http/client.hpp"

#include <functional>
#include <utility>  // Asio 1.81 uses std::exchange without including this

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <fmt/format.h>
#include <openssl/x509v3.h>

namespace sils::http {
namespace {

namespace asio = boost::asio;
namespace wire = boost::beast::http;
using boost::system::error_code;
using Cause = TransportError::Cause;
using Tcp = asio::ip::tcp;
using Parser = wire::response_parser<wire::string_body>;

std::string request_text(const Call& call) {
  std::string text = fmt::format(
      "{} {}{} HTTP/1.1\r\nConnection: close\r\nUser-Agent: sils/" SILS_VERSION "\r\nContent-Length: {}\r\n",
      call.method, call.url.path.empty() ? "/" : call.url.path, call.url.query, call.body.size());
  Headers headers = call.headers;
  if (!find_header(headers, "Host")) headers.emplace_back("Host", call.url.authority());
  if (!find_header(headers, "Content-Type") && !call.body.empty())
    headers.emplace_back("Content-Type", "application/json");
  for (const auto& [name, value] : headers) {
    if (value.find_first_of("\r\n") != std::string::npos)
      throw std::invalid_argument(fmt::format("the header {} holds a line break", name));
    text += fmt::format("{}: {}\r\n", name, value);
  }
  return text + "\r\n" + call.body;
}

/// Each step is asynchronous only so that the deadline and a cancellation can end it.
class Exchange {
 public:
  explicit Exchange(const Call& call)
      : call_(&call), deadline_(std::chrono::steady_clock::now() + call.timeout) {}

  Response perform() {
    const std::stop_callback on_stop(call_->stop, [this] { io_.stop(); });
    const std::string request = request_text(*call_);
    connect();
    if (call_->url.secure) shake_hands();
    // A server may refuse before it has read everything, so its answer counts even if writing fails.
    [[maybe_unused]] const error_code write_error = wait([&](const Done& done) {
      tls_ ? asio::async_write(*tls_, asio::buffer(request), done)
           : asio::async_write(socket_, asio::buffer(request), done);
    });
    Response response = read_response();
    while (response.status < 200) response = read_response();
    return response;
  }

 private:
  using Done = std::function<void(const error_code&, std::size_t)>;

  [[noreturn]] void fail(Cause cause, std::string_view what) const {
    throw TransportError(cause, fmt::format("{}: {}", call_->url.authority(), what));
  }

  error_code wait(const std::function<void(const Done&)>& start) {
    std::optional<error_code> result;
    // After the restart, which would forget an earlier cancellation.
    io_.restart();
    if (!call_->stop.stop_requested()) {
      start([&](const error_code& error, std::size_t size) {
        result = error;
        transferred_ = size;
      });
      io_.run_until(deadline_);
    }
    if (result) return *result;
    if (call_->stop.stop_requested()) fail(Cause::kCancelled, "cancelled");
    fail(Cause::kTimeout, fmt::format("no answer within {} ms", call_->timeout.count()));
  }

  std::vector<Tcp::endpoint> resolve() {
    const Url& url = call_->url;
    // Never looked up, so that what counts as loopback is loopback.
    if (url.host == "localhost")
      return {{asio::ip::address_v4::loopback(), url.port}, {asio::ip::address_v6::loopback(), url.port}};
    error_code error;
    const asio::ip::address address = asio::ip::make_address(url.host, error);
    if (!error) return {{address, url.port}};
    std::vector<Tcp::endpoint> endpoints;
    error = wait([&](const Done& done) {
      resolver_.async_resolve(
          url.host, std::to_string(url.port),
          [&endpoints, done](const error_code& outcome, const Tcp::resolver::results_type& found) {
            endpoints.assign(found.begin(), found.end());
            done(outcome, 0);
          });
    });
    if (error) fail(Cause::kConnection, "cannot find the host: " + error.message());
    return endpoints;
  }

  void connect() {
    error_code first_error;
    for (const Tcp::endpoint& endpoint : resolve()) {
      socket_ = Tcp::socket(io_);
      const error_code error = wait([&](const Done& done) {
        socket_.async_connect(endpoint, [done](const error_code& outcome) { done(outcome, 0); });
      });
      if (!error) return;
      if (!first_error) first_error = error;
    }
    fail(Cause::kConnection, "cannot connect: " + first_error.message());
  }

  void shake_hands() {
    asio::ssl::context context(asio::ssl::context::tls_client);
    SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
    context.set_default_verify_paths();
    context.set_verify_mode(asio::ssl::verify_peer);
    tls_ = std::make_unique<asio::ssl::stream<Tcp::socket&>>(socket_, context);
    SSL* session = tls_->native_handle();
    std::string host = call_->url.host;
    const bool is_address = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1;
    if (!is_address &&
        (SSL_set1_host(session, host.c_str()) != 1 ||
         SSL_ctrl(session, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, host.data()) != 1))
      fail(Cause::kCertificate, "no certificate can be checked against this name");
    const error_code error = wait([&](const Done& done) {
      tls_->async_handshake(asio::ssl::stream_base::client,
                            [done](const error_code& outcome) { done(outcome, 0); });
    });
    if (const long verdict = SSL_get_verify_result(session); verdict != X509_V_OK) {
      fail(Cause::kCertificate,
           fmt::format("its certificate is refused: {}; SSL_CERT_FILE names those to trust",
                       X509_verify_cert_error_string(verdict)));
    }
    if (error) fail(Cause::kConnection, "no TLS connection: " + error.message());
  }

  /// False at the end of the stream.
  bool receive() {
    const asio::mutable_buffer space = buffer_.prepare(std::size_t{1} << 16U);
    const error_code error = wait([&](const Done& done) {
      tls_ ? tls_->async_read_some(space, done) : socket_.async_read_some(space, done);
    });
    if (error == asio::error::eof) return false;
    if (error) fail(Cause::kConnection, "the connection was lost: " + error.message());
    buffer_.commit(transferred_);
    return true;
  }

  void read_into(Parser& parser) {
    while (!parser.is_done()) {
      error_code error = wire::error::need_more;
      if (buffer_.size() != 0) buffer_.consume(parser.put(buffer_.data(), error));
      // The second test is for a chunk's header that never ends.
      if (error == wire::error::body_limit || buffer_.size() > call_->largest_reply + (1U << 20U))
        fail(Cause::kTooLarge, fmt::format("the answer is larger than {} bytes", call_->largest_reply));
      if (error && error != wire::error::need_more)
        fail(Cause::kConnection, "the answer is not HTTP: " + error.message());
      if (!error || receive()) continue;
      if (parser.got_some()) parser.put_eof(error);
      if (error) fail(Cause::kConnection, "the connection closed before a whole answer came");
    }
  }

  Response read_response() {
    Parser parser;
    parser.header_limit(1U << 16U);
    parser.body_limit(call_->largest_reply);
    read_into(parser);
    wire::response<wire::string_body> message = parser.release();
    Response response{message.result_int(), std::move(message.body()),
                      std::string(message[wire::field::content_type])};
    for (const auto& field : message) response.headers.emplace_back(field.name_string(), field.value());
    return response;
  }

  const Call* call_;
  std::chrono::steady_clock::time_point deadline_;
  asio::io_context io_{1};
  Tcp::resolver resolver_{io_};
  Tcp::socket socket_{io_};
  std::unique_ptr<asio::ssl::stream<Tcp::socket&>> tls_;
  boost::beast::flat_buffer buffer_;
  std::size_t transferred_ = 0;
};

}  // namespace

Response send(const Call& call) { return Exchange(call).perform(); }

}  // namespace sils::http

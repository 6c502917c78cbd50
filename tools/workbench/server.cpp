#include "tools/workbench/server.hpp"

#include <utility>  // Asio 1.81 uses std::exchange without including this

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <fmt/format.h>

#include "bus/input/input_error.hpp"
#include "tools/workbench/site.hpp"

namespace sils::workbench {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::system::error_code;
using Tcp = asio::ip::tcp;

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Tcp::socket socket, Site& site) : socket_(std::move(socket)), site_(&site) {}

  void read() {
    constexpr std::uint64_t kLargestBody = 1U << 20U;
    parser_ = std::make_unique<http::request_parser<http::string_body>>();
    parser_->body_limit(kLargestBody);
    http::async_read(socket_, buffer_, *parser_,
                     [self = shared_from_this()](const error_code& error, std::size_t /*size*/) {
                       if (!error) self->answer(self->parser_->get());
                     });
  }

 private:
  void answer(const http::request<http::string_body>& request) {
    const auto header = [&](http::field name) { return std::string(request[name]); };
    const bool has_origin = request.count(http::field::origin) != 0;
    Site::Reply reply = site_->answer({std::string(request.method_string()), std::string(request.target()),
                                       header(http::field::host),
                                       has_origin ? std::optional(header(http::field::origin)) : std::nullopt,
                                       header(http::field::content_type), request.body()});
    response_ = {static_cast<http::status>(reply.status), request.version(), std::move(reply.body)};
    response_.set(http::field::content_type, reply.type);
    response_.set(http::field::cache_control, "no-store");
    response_.set(
        "Content-Security-Policy",
        "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'");
    response_.set("Referrer-Policy", "same-origin");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.keep_alive(request.keep_alive());
    response_.prepare_payload();
    http::async_write(socket_, response_,
                      [self = shared_from_this()](const error_code& error, std::size_t /*size*/) {
                        if (!error && self->response_.keep_alive()) self->read();
                      });
  }

  Tcp::socket socket_;
  Site* site_;
  boost::beast::flat_buffer buffer_;
  std::unique_ptr<http::request_parser<http::string_body>> parser_;
  http::response<http::string_body> response_;
};

void accept(Tcp::acceptor& acceptor, Site& site) {
  acceptor.async_accept([&](const error_code& error, Tcp::socket socket) {
    error_code ignored;
    if (!error && !socket.set_option(Tcp::no_delay(true), ignored))
      std::make_shared<Connection>(std::move(socket), site)->read();
    accept(acceptor, site);
  });
}

Tcp::acceptor listen(asio::io_context& io, std::uint16_t port) {
  try {
    return {io, Tcp::endpoint(asio::ip::address_v4::loopback(), port)};
  } catch (const boost::system::system_error& error) {
    throw InputError(
        fmt::format("cannot listen on port {}: {}; give another with --port", port, error.code().message()));
  }
}

}  // namespace

void serve(const ServerOptions& options, const std::function<void(const std::string& url)>& on_listening) {
  // One thread, since a session must stay on it.
  asio::io_context io(1);
  Tcp::acceptor acceptor = listen(io, options.port);
  Site site(options.target, options.sanitize, acceptor.local_endpoint().port());
  accept(acceptor, site);
  on_listening(site.url());
  io.run();
}

}  // namespace sils::workbench

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <thread>

#include "tools/http/message.hpp"

namespace sils::http {

/// Answers one request, at once or later, from any thread. Empty drops the connection without an answer.
/// Only the first call counts, and one after the server is gone does nothing. Until then the client waits.
using Respond = std::function<void(std::optional<Response>)>;

using Handler = std::function<void(const Request&, Respond)>;

struct ServerOptions {
  /// 0 for any that is free.
  std::uint16_t port = 0;
  std::uint64_t largest_body = std::uint64_t{64} << 20U;
};

/// Listens on 127.0.0.1 from its construction. Its destruction closes every connection.
class Server {
 public:
  /// Throws `InputError` if the port is taken.
  explicit Server(const ServerOptions& options = {});
  Server(const Server&) = delete;
  Server(Server&&) = delete;
  Server& operator=(const Server&) = delete;
  Server& operator=(Server&&) = delete;
  ~Server();

  [[nodiscard]] std::uint16_t port() const;
  /// Calls `handler` on this thread only, until `stop` or an exception from the handler.
  void run(Handler handler);
  /// From any thread, also before `run`.
  void stop();

 private:
  class Listener;
  std::shared_ptr<Listener> listener_;
};

/// A server on a thread of its own, for as long as it exists. A handler's exception becomes status 500.
class BackgroundServer {
 public:
  explicit BackgroundServer(Handler handler, const ServerOptions& options = {});
  BackgroundServer(const BackgroundServer&) = delete;
  BackgroundServer(BackgroundServer&&) = delete;
  BackgroundServer& operator=(const BackgroundServer&) = delete;
  BackgroundServer& operator=(BackgroundServer&&) = delete;
  ~BackgroundServer();

  [[nodiscard]] std::uint16_t port() const { return server_.port(); }
  /// Such as `http://127.0.0.1:4321`.
  [[nodiscard]] std::string url() const;

 private:
  Server server_;
  std::jthread thread_;
};

}  // namespace sils::http

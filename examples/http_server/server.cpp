// Three kinds of thread: the caller's waits for a signal, one accepts, and the pool's serve.
#include "server.hpp"

#include <httplib.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstddef>
#include <functional>
#include <future>
#include <iostream>
#include <latch>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "pools.hpp"

namespace http_server {
namespace {

constexpr const char* loopback = "127.0.0.1";

// httplib does not show a task queue the socket, so the only way to answer a refused connection is
// to run it. That happens on the accepting thread, where this is set and every answer is 503.
thread_local std::optional<skua::rejection> refusal;

class task_queue final : public httplib::TaskQueue {
 public:
  explicit task_queue(connection_pool& pool) : pool_(pool) {}

  // void in older versions of httplib, and bool in newer ones.
  using enqueue_result = decltype(std::declval<TaskQueue&>().enqueue({}));

  enqueue_result enqueue(std::function<void()> connection) override {
    refusal = pool_.offer(connection);
    if (refusal) {
      connection();
    }
    // NOLINTNEXTLINE(readability-avoid-return-with-void-value): not void in every version
    return static_cast<enqueue_result>(true);
  }

  void shutdown() override { pool_.drain(); }

 private:
  connection_pool& pool_;
};

std::size_t count_primes_below(std::size_t limit) {
  std::vector<bool> composite(limit);
  std::size_t count = 0;
  for (std::size_t n = 2; n < limit; ++n) {
    if (!composite[n]) {
      ++count;
      for (std::size_t multiple = 2 * n; multiple < limit; multiple += n) {
        composite[multiple] = true;
      }
    }
  }
  return count;
}

void add_routes(httplib::Server& server) {
  using httplib::Request;
  using httplib::Response;

  server.set_pre_routing_handler([](const Request&, Response& response) {
    if (!refusal) {
      return httplib::Server::HandlerResponse::Unhandled;
    }
    response.status = 503;
    response.set_header("Retry-After", "1");
    response.set_content(*refusal == skua::rejection::full ? "busy\n" : "stopping\n", "text/plain");
    return httplib::Server::HandlerResponse::Handled;
  });
  server.Get("/", [](const Request&, Response& response) {
    response.set_content("hello\n", "text/plain");
  });
  server.Get(R"(/primes/(\d{1,7}))", [](const Request& request, Response& response) {
    const std::size_t count = count_primes_below(std::stoul(request.matches[1]));
    response.set_content(std::to_string(count) + '\n', "text/plain");
  });
  server.Post("/echo", [](const Request& request, Response& response) {
    response.set_content(request.body, "application/octet-stream");
  });
}

void set_limits(httplib::Server& server, const settings& chosen) {
  // An idle connection that was kept alive would hold a worker.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(chosen.timeout_seconds);
  server.set_read_timeout(chosen.timeout_seconds);
  server.set_write_timeout(chosen.timeout_seconds);
  server.set_payload_max_length(std::size_t{1} << 20);
  server.set_tcp_nodelay(true);
}

// Returns the port.
int bind_loopback(httplib::Server& server, int port) {
  const auto listener = std::make_shared<int>(-1);
  server.set_socket_options([listener](int descriptor) {
    *listener = descriptor;
    // In place of httplib's SO_REUSEPORT, which would let a second server share the port unnoticed.
    const int on = 1;
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  const int bound = port == 0                             ? server.bind_to_any_port(loopback)
                    : server.bind_to_port(loopback, port) ? port
                                                          : -1;
  // Clients that are pushed back wait in the kernel's backlog, which httplib sets to only 5.
  if (bound < 0 || listen(*listener, SOMAXCONN) != 0) {
    throw std::runtime_error("cannot listen on port " + std::to_string(port));
  }
  return bound;
}

// Threads inherit the mask, so these signals then reach only a call of sigwait.
sigset_t block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

std::unique_ptr<connection_pool> make_pool(const settings& chosen) {
  if (chosen.classic) {
    return std::make_unique<on_classic>(chosen);
  }
  return std::make_unique<on_skua>(chosen);
}

}  // namespace

void serve(const settings& chosen) {
  const sigset_t stop_signals = block_stop_signals();
  const auto pool = make_pool(chosen);

  httplib::Server server;
  add_routes(server);
  set_limits(server, chosen);
  const int port = bind_loopback(server, chosen.port);

  // stop() would do nothing before this.
  std::latch running(1);
  server.new_task_queue = [&] {
    running.count_down();
    return new task_queue(*pool);
  };
  auto accepting = std::async(std::launch::async, [&] {
    if (!server.listen_after_bind()) {
      kill(getpid(), SIGTERM);
      throw std::runtime_error("cannot accept connections");
    }
  });
  running.wait();
  std::cout << "listening on http://" << loopback << ':' << port << '\n' << std::flush;

  int received = 0;
  sigwait(&stop_signals, &received);
  // In this order, because after stop() httplib closes queued connections without an answer.
  pool->drain();
  server.stop();
  accepting.get();
}

}  // namespace http_server

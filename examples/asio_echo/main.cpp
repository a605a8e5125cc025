// An echo server and its clients over loopback, with a skua pool in place of an io_context.
#include <array>
#include <asio/buffer.hpp>
#include <asio/co_spawn.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/read.hpp>
#include <asio/redirect_error.hpp>
#include <asio/use_awaitable.hpp>
#include <asio/use_future.hpp>
#include <asio/write.hpp>
#include <cstddef>
#include <exception>
#include <future>
#include <skua/asio.hpp>
#include <skua/thread_pool.hpp>
#include <string>
#include <utility>
#include <vector>

#include "../check.hpp"

namespace {

using asio::use_awaitable;
using asio::ip::tcp;

// Unlike asio::detached, this hands a coroutine's exception to the pool's on_error.
void rethrow(const std::exception_ptr& error) {
  if (error) {
    std::rethrow_exception(error);
  }
}

asio::awaitable<void> echo(tcp::socket peer) {
  std::array<char, 1024> data{};
  asio::error_code closed;
  while (!closed) {
    const std::size_t length = co_await peer.async_read_some(
        asio::buffer(data), asio::redirect_error(use_awaitable, closed));
    co_await asio::async_write(peer, asio::buffer(data, length), use_awaitable);
  }
}

asio::awaitable<void> serve(tcp::acceptor listener, std::size_t connections) {
  for (std::size_t i = 0; i < connections; ++i) {
    tcp::socket peer = co_await listener.async_accept(use_awaitable);
    asio::co_spawn(listener.get_executor(), echo(std::move(peer)), rethrow);
  }
}

asio::awaitable<std::string> ask(tcp::endpoint server, std::string message) {
  tcp::socket socket(co_await asio::this_coro::executor);
  co_await socket.async_connect(server, use_awaitable);
  co_await asio::async_write(socket, asio::buffer(message), use_awaitable);
  std::string reply(message.size(), '\0');
  co_await asio::async_read(socket, asio::buffer(reply), use_awaitable);
  co_return reply;
}

}  // namespace

int main() {
  constexpr std::size_t clients = 20;

  skua::thread_pool pool;
  const skua::asio_executor executor(pool);

  tcp::acceptor listener(executor, {asio::ip::address_v4::loopback(), 0});
  const tcp::endpoint address = listener.local_endpoint();
  asio::co_spawn(executor, serve(std::move(listener), clients), rethrow);

  std::vector<std::future<std::string>> replies(clients);
  for (std::size_t i = 0; i < clients; ++i) {
    replies[i] = asio::co_spawn(executor, ask(address, std::to_string(i)), asio::use_future);
  }
  for (std::size_t i = 0; i < clients; ++i) {
    check(replies[i].get() == std::to_string(i));
  }
}

// Asio 1.22's coroutines use std::exchange without including its header.
#include <utility>
// The rest must come after it.
#include <asio/awaitable.hpp>
#include <asio/basic_waitable_timer.hpp>
#include <asio/co_spawn.hpp>
#include <asio/defer.hpp>
#include <asio/post.hpp>
#include <asio/strand.hpp>
#include <asio/thread_pool.hpp>
#include <asio/use_awaitable.hpp>
#include <asio/use_future.hpp>
#include <asio/version.hpp>
#include <chrono>

#include "workloads/all.hpp"

namespace bench {
namespace {

// Naming the executor's type spares timers, strands and coroutines the cost of any_io_executor.
using executor = asio::thread_pool::executor_type;
using clock = std::chrono::steady_clock;
using steady_timer = asio::basic_waitable_timer<clock, asio::wait_traits<clock>, executor>;

struct strand_adapter {
  void execute(auto task) { asio::post(strand, std::move(task)); }

  asio::strand<executor> strand;
};

// Older versions of Asio do not detect the coroutines of newer versions of Clang.
#ifdef ASIO_HAS_CO_AWAIT
template <class Visit>
asio::awaitable<void, executor> hop_about(executor pool, std::uint64_t hops, Visit visit) {
  for (std::uint64_t hop = 0; hop < hops; ++hop) {
    co_await asio::defer(pool, asio::use_awaitable_t<executor>());
    visit(hop);
  }
}
#endif

class asio_adapter {
 public:
  explicit asio_adapter(const pool_shape& shape) : pool_(shape.workers) {}

  void execute(auto task) { asio::post(pool_, std::move(task)); }

  // A deferred task goes to the thread's private queue first, which saves taking the lock.
  void execute_child(auto task) { asio::defer(pool_, std::move(task)); }

  steady_timer set_timer(std::chrono::microseconds delay, auto task) {
    steady_timer timer(pool_.get_executor(), delay);
    timer.async_wait([task = std::move(task)](const asio::error_code& cancelled) {
      if (!cancelled) {
        task();
      }
    });
    return timer;
  }

  strand_adapter make_strand() { return {asio::make_strand(pool_)}; }

#ifdef ASIO_HAS_CO_AWAIT
  auto spawn_hopping(std::uint64_t hops, auto visit) {
    return asio::co_spawn(pool_.get_executor(), hop_about(pool_.get_executor(), hops, visit),
                          asio::use_future);
  }
#endif

 private:
  asio::thread_pool pool_;
};

const bool added = add_pool<asio_adapter>(
    "asio", {ASIO_VERSION / 100'000, ASIO_VERSION / 100 % 1000, ASIO_VERSION % 100});

}  // namespace
}  // namespace bench

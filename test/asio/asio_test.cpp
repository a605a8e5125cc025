#include <asio/any_io_executor.hpp>
#include <asio/co_spawn.hpp>
#include <asio/defer.hpp>
#include <asio/dispatch.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>
#include <asio/read.hpp>
#include <asio/steady_timer.hpp>
#include <asio/strand.hpp>
#include <asio/use_awaitable.hpp>
#include <asio/write.hpp>
#include <skua/asio.hpp>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(asio_adapter);

using asio::any_io_executor;
using asio::use_awaitable;
using asio::ip::tcp;
using handler = std::function<void()>;

static_assert(asio::execution::is_executor<asio_executor>::value);

any_io_executor tracked(thread_pool& pool) {
  return asio::prefer(any_io_executor(asio_executor(pool)),
                      asio::execution::outstanding_work_t::tracked);
}

future<void> spawn_on(const any_io_executor& executor, asio::awaitable<void> work) {
  const auto end = std::make_shared<promise<void>>();
  future<void> result = end->get_future();
  asio::co_spawn(executor, std::move(work), [end](const std::exception_ptr& error) {
    error ? end->set_exception(error) : end->set_value();
  });
  return result;
}

asio::awaitable<void> waiting_on(asio::steady_timer& timer, handler then) {
  co_await timer.async_wait(use_awaitable);
  then();
}

asio::awaitable<void> reposting(int count, handler each) {
  for (int step = 0; step < count; ++step) {
    const any_io_executor executor = co_await asio::this_coro::executor;
    co_await asio::post(executor, use_awaitable);
    each();
  }
}

constexpr std::size_t echo_size = 100'000;

asio::awaitable<void> echoing(tcp::acceptor& acceptor, std::size_t rounds) {
  tcp::socket peer = co_await acceptor.async_accept(use_awaitable);
  std::string text(echo_size, ' ');
  for (std::size_t round = 0; round < rounds; ++round) {
    co_await asio::async_read(peer, asio::buffer(text), use_awaitable);
    co_await asio::async_write(peer, asio::buffer(text), use_awaitable);
  }
}

// A context joins its reactor thread before it destroys any service.
class context_witness final : public asio::execution_context::service {
 public:
  using key_type = context_witness;
  static inline asio::execution_context::id id;

  context_witness(asio::execution_context& context, std::shared_ptr<void> kept)
      : service(context), kept_(std::move(kept)) {}

 private:
  void shutdown() override {}

  std::shared_ptr<void> kept_;
};

TEST_P(asio_adapter, handlers_run_on_the_pool_and_never_inline) {
  static thread_local bool is_posting = false;
  counter runs{0};
  thread_pool pool(options());
  const asio_executor executor(pool);
  const handler check = [&] {
    EXPECT_TRUE(pool.running_in_this_thread());
    EXPECT_FALSE(is_posting);
    ++runs;
  };
  const handler post_each_way = [&] {
    is_posting = true;
    asio::post(executor, check);
    asio::defer(executor, check);
    asio::dispatch(executor, check);
    asio::post(any_io_executor(executor), check);
    asio::post(executor, [owned = std::make_unique<handler>(check)] { (*owned)(); });
    is_posting = false;
  };
  post_each_way();
  run_inside(pool, post_each_way);
  pool.wait_idle();
  EXPECT_EQ(runs, 10U);
}

TEST(asio_executors, are_equal_if_their_pool_is_the_same) {
  thread_pool pool(1);
  thread_pool other(1);
  EXPECT_TRUE(asio_executor(pool) == asio_executor(pool));
  EXPECT_FALSE(asio_executor(pool) == asio_executor(other));
  EXPECT_TRUE(any_io_executor(asio_executor(pool)) == any_io_executor(asio_executor(pool)));
}

TEST_P(asio_adapter, a_strand_keeps_its_order_and_goes_on_after_an_exception) {
  std::array<int, 3> next{};
  int total = 0;
  thread_pool pool(options());
  const any_io_executor serial = asio::make_strand(asio_executor(pool));
  asio::post(serial, handler(throwing("handler")));
  run_on_threads(next.size(), [&](std::size_t producer) {
    for (int number = 0; number < 1'000; ++number) {
      asio::post(serial, handler([&, producer, number] {
                   EXPECT_EQ(next.at(producer)++, number);
                   ++total;
                 }));
    }
  });
  pool.wait_idle();
  EXPECT_EQ(total, 3'000);
  EXPECT_EQ(take_errors(), messages{"handler"});
}

TEST_P(asio_adapter, co_spawn_runs_on_the_pool_and_passes_on_an_exception) {
  thread_pool pool(options());
  const asio_executor executor(pool);
  const handler check = [&] { EXPECT_TRUE(pool.running_in_this_thread()); };
  asio::steady_timer timer(executor, moment);
  spawn_on(executor, waiting_on(timer, check)).get();
  spawn_on(asio::make_strand(executor), reposting(100, check)).get();
  future<void> failed = spawn_on(executor, reposting(1, throwing("body")));
  // Asio keeps a copy of the exception_ptr, whose count ThreadSanitizer cannot see.
  pool.wait_idle();
  EXPECT_TRUE(fails_with<task_error>(failed, "body"));
}

TEST_P(asio_adapter, an_echo_over_loopback_goes_on_through_a_shutdown) {
  thread_pool pool(options());
  const asio_executor executor(pool);
  tcp::acceptor acceptor(executor, {asio::ip::address_v4::loopback(), 0});
  const tcp::endpoint address = acceptor.local_endpoint();
  future<void> served = spawn_on(executor, echoing(acceptor, 4));
  asio::io_context context;
  tcp::socket client(context);
  client.connect(address);
  for (const char letter : {'a', 'b', 'c', 'd'}) {
    const std::string sent(echo_size, letter);
    std::string received(echo_size, ' ');
    asio::write(client, asio::buffer(sent));
    asio::read(client, asio::buffer(received));
    EXPECT_TRUE(received == sent);
    if (letter == 'b') {
      pool.shutdown();
      EXPECT_FALSE(pool.await_termination(moment));
    }
  }
  served.get();
  pool.await_termination();
}

TEST_P(asio_adapter, a_full_pool_refuses_no_handler) {
  counter runs{0};
  thread_pool pool(options({.capacity = 1, .when_full = when_full::reject}));
  const asio_executor executor(pool);
  asio::steady_timer timer(executor, 0s);
  occupation busy(pool);
  pool.execute(nothing);
  asio::post(executor, handler(incrementing(runs)));
  timer.async_wait([&](asio::error_code) { ++runs; });
  future<void> hops = spawn_on(asio::make_strand(executor), reposting(10, incrementing(runs)));
  EXPECT_TRUE(eventually([&] { return pool.stats().queued == 4; }));
  busy.release();
  pool.shutdown();
  pool.await_termination();
  hops.get();
  EXPECT_EQ(runs, 12U);
}

TEST_P(asio_adapter, tracked_work_keeps_a_pool_that_is_shut_down_open_to_handlers) {
  counter runs{0};
  thread_pool pool(options({.min_threads = 0, .keep_alive = 1ms}));
  const handler post = [&] { asio::post(asio_executor(pool), handler(incrementing(runs))); };
  any_io_executor guard = tracked(pool);
  pool.shutdown();
  for (int round = 0; round < 3; ++round) {
    EXPECT_FALSE(pool.await_termination(moment));
    post();
  }
  EXPECT_EQ(rejection_of([&] { pool.execute(nothing); }), rejection::shut_down);
  guard = nullptr;
  pool.await_termination();
  EXPECT_EQ(runs, 3U);
  EXPECT_EQ(rejection_of(post), rejection::shut_down);
}

TEST_P(asio_adapter, a_post_that_races_with_the_end_of_tracked_work_runs_or_is_rejected) {
  for (int round = 0; round < (workers() > 8 ? 5 : 50); ++round) {
    counter runs{0};
    std::size_t posts = 0;
    thread_pool pool(options());
    any_io_executor guard = tracked(pool);
    pool.shutdown();
    const std::jthread releaser([&] { guard = nullptr; });
    while (!rejection_of([&] { asio::post(asio_executor(pool), handler(incrementing(runs))); })) {
      ++posts;
      std::this_thread::yield();
    }
    pool.await_termination();
    ASSERT_EQ(runs, posts);
  }
}

TEST_P(asio_adapter, shutdown_now_destroys_coroutines_wherever_they_wait) {
  const auto frames = std::make_shared<int>();
  {
    const handler never_called = [frames] { ADD_FAILURE() << "a dropped coroutine went on"; };
    thread_pool pool(options());
    const asio_executor executor(pool);
    asio::steady_timer timer(executor, never);
    spawn_on(executor, waiting_on(timer, never_called));
    pool.wait_idle();
    spawn_on(asio::make_strand(executor), waiting_on(timer, never_called));
    pool.wait_idle();
    occupation busy(pool);
    spawn_on(executor, reposting(1, never_called));
    pool.shutdown_now();
    busy.release();
    pool.await_termination();
  }
  EXPECT_EQ(frames.use_count(), 1);
}

TEST_P(asio_adapter, work_begun_after_shutdown_is_dropped_and_reported) {
  const auto captures = std::make_shared<int>();
  {
    const handler never_called = [captures] { ADD_FAILURE() << "a refused handler ran"; };
    thread_pool pool(options());
    pool.shutdown();
    asio::steady_timer timer(asio_executor(pool), 0s);
    timer.async_wait([never_called](asio::error_code) { never_called(); });
    EXPECT_TRUE(eventually([&] { return captures.use_count() == 2; }));
    EXPECT_EQ(take_errors(), messages{rejected_error(rejection::shut_down).what()});
    future<void> late = spawn_on(asio_executor(pool), reposting(1, never_called));
    EXPECT_TRUE(fails_with<std::future_error>(late));
    EXPECT_FALSE(take_errors().empty());
  }
  EXPECT_EQ(captures.use_count(), 1);
}

TEST_P(asio_adapter, a_pool_that_its_own_task_destroys_ends_the_reactor_thread) {
  const auto kept = std::make_shared<int>();
  const auto submitted = std::make_shared<latch>();
  auto owner = std::make_shared<thread_pool>(options({.min_threads = 0, .keep_alive = 1ms}));
  thread_pool& pool = *owner;
  {
    const asio_executor executor(pool);
    asio::make_service<context_witness>(asio::query(executor, asio::execution::context), kept);
    asio::steady_timer timer(executor, moment);
    spawn_on(executor, waiting_on(timer, nothing)).get();
    pool.wait_idle();
  }
  any_io_executor outlasts_keep_alive = tracked(pool);
  pool.execute([last = std::move(owner), submitted]() mutable {
    submitted->wait();
    last.reset();
  });
  EXPECT_EQ(kept.use_count(), 2);
  submitted->count_down();
  std::this_thread::sleep_for(20ms);  // lets the workers retire, if they may
  outlasts_keep_alive = nullptr;
  EXPECT_TRUE(eventually([&] { return kept.use_count() == 1; }));
}

}  // namespace
}  // namespace skua::test

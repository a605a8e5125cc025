// The code of docs/guide.md and docs/guide-servers.md.
#include <atomic>
#include <chrono>
#include <exception>
#include <latch>
#include <skua/skua.hpp>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "check.hpp"

namespace {

using namespace std::chrono_literals;

// Keeps a pool's only worker busy, so that what is submitted next has to wait.
class busy_worker {
 public:
  explicit busy_worker(skua::thread_pool& pool)
      : task_(pool.submit([this] {
          started_.count_down();
          released_.wait();
        })) {
    started_.wait();
  }

  ~busy_worker() {
    released_.count_down();
    task_.wait();
  }

 private:
  std::latch started_{1};
  std::latch released_{1};
  skua::future<void> task_;
};

void run_tasks() {
  std::atomic<int> visits = 0;
  skua::thread_pool pool;  // one worker per CPU that the process may use

  pool.execute([&] { ++visits; });
  skua::future<int> answer = pool.submit([] { return 6 * 7; });
  check(answer.get() == 42);

  pool.wait_idle();
  check(visits == 1);
}

void handle_errors() {
  std::atomic<int> unseen = 0;
  skua::thread_pool pool({.on_error = [&](const std::exception_ptr&) { ++unseen; }});

  auto parsed = pool.submit([] { return std::stoi("many"); });
  check(throws<std::invalid_argument>([&] { parsed.get(); }));

  pool.execute([] { throw std::runtime_error("nobody waits for this"); });
  pool.wait_idle();
  check(unseen == 1);
}

void chain(skua::thread_pool& pool) {
  auto doubled = pool.submit([] { return std::string("21"); })
                     .then([](const std::string& text) { return std::stoi(text); })
                     .then([](int number) { return 2 * number; });
  check(doubled.get() == 42);
}

void wait_for_all(skua::thread_pool& pool) {
  std::vector<skua::future<int>> squares;
  for (int n : {1, 2, 3}) {
    squares.push_back(pool.submit([n] { return n * n; }));
  }
  check(skua::when_all(std::move(squares)).get() == std::vector{1, 4, 9});
}

void wait_for_any(skua::thread_pool& pool) {
  std::vector<skua::future<std::string>> replicas;
  replicas.push_back(pool.submit_after(1h, [] { return std::string("far"); }));
  replicas.push_back(pool.submit([] { return std::string("near"); }));
  auto [index, value] = skua::when_any(std::move(replicas)).get();
  check(index == 1 && value == "near");
}

void bring_in_a_result(skua::thread_pool& pool) {
  skua::promise<int> reply(pool);
  skua::shared_future<int> next = reply.get_future().then([](int n) { return n + 1; }).share();

  std::jthread driver([&] { reply.set_value(41); });
  check(next.get() == 42);
}

void cancel(skua::thread_pool& pool) {
  std::latch started(1);
  auto search = pool.submit([&](const std::stop_token& stop) {
    started.count_down();
    while (!stop.stop_requested()) {
      std::this_thread::yield();  // one step of the search
    }
    return std::string("best so far");
  });

  started.wait();
  check(!search.cancel());  // too late to prevent it, so it is asked to stop
  check(search.get() == "best so far");
}

void wait_inside_a_task() {
  skua::thread_pool pool(1);
  auto outer = pool.submit([&] { return pool.submit([] { return 20; }).get() + 1; });
  check(outer.get() == 21);
}

void block_inside_a_task() {
  std::latch arrived(1);
  skua::thread_pool pool(1);
  auto reader = pool.submit([&] {
    skua::blocking_scope blocking;
    arrived.wait();
  });
  pool.execute([&] { arrived.count_down(); });  // a spare thread runs this
  reader.get();
  check(pool.stats().peak_threads >= 2);
}

void bound_the_queue() {
  skua::thread_pool pool({.threads = 1, .capacity = 2, .when_full = skua::when_full::reject});
  const busy_worker busy(pool);
  const auto request = [] {};

  pool.execute(request);
  pool.execute(request);
  check(!pool.try_execute(request));
  check(throws<skua::rejected_error>([&] { pool.execute(request); }));
}

void size_the_pool() {
  skua::thread_pool pool({.threads = 16, .min_threads = 0, .keep_alive = 30s, .name = "io"});
  check(pool.stats().threads == 0);

  pool.resize(32);
  check(pool.size() == 32);
}

void prioritise() {
  std::string order;
  skua::thread_pool pool(1);
  {
    const busy_worker busy(pool);
    pool.execute([&] { order += "compact "; }, {.priority = skua::priority::low});
    pool.execute([&] { order += "reply "; }, {.priority = skua::priority::high});
  }
  pool.wait_idle();
  check(order == "reply compact ");
}

void run_later(skua::thread_pool& pool) {
  auto soon = pool.submit_after(10ms, [] { return 1; });
  auto timeout = pool.submit_after(1h, [] { return 2; });
  check(soon.get() == 1);
  check(timeout.cancel());
  check(throws<skua::cancelled_error>([&] { timeout.get(); }));
}

void run_repeatedly(skua::thread_pool& pool) {
  std::atomic<int> beats = 0;
  {
    skua::periodic heartbeat = pool.execute_every(5ms, [&] {
      ++beats;
      beats.notify_one();
    });
    beats.wait(0);
  }  // cancels, and waits for a run in progress
  check(beats >= 1);
}

void run_in_order(skua::thread_pool& pool) {
  std::string journal;  // needs no mutex
  skua::strand writer(pool);
  for (char entry : {'a', 'b', 'c'}) {
    writer.execute([&journal, entry] { journal += entry; });
  }
  check(writer.submit([&] { return journal; }).get() == "abc");
}

void shut_down() {
  skua::thread_pool pool(1);
  pool.execute([](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::this_thread::sleep_for(1ms);
    }
  });
  auto queued = pool.submit([] {});

  pool.shutdown();
  if (!pool.await_termination(20ms)) {
    pool.shutdown_now();
    pool.await_termination();
  }

  check(throws<skua::cancelled_error>([&] { queued.get(); }));
}

void watch() {
  std::atomic<int> running = 0;
  skua::thread_pool pool({.before_task = [&] { ++running; }, .after_task = [&] { --running; }});
  check(pool.submit([&] { return running.load(); }).get() == 1);

  pool.wait_idle();
  const skua::pool_stats stats = pool.stats();
  check(stats.completed == 1 && stats.queued == 0);
}

}  // namespace

int main() {
  skua::thread_pool pool;
  run_tasks();
  handle_errors();
  chain(pool);
  wait_for_all(pool);
  wait_for_any(pool);
  bring_in_a_result(pool);
  cancel(pool);
  wait_inside_a_task();
  block_inside_a_task();

  bound_the_queue();
  size_the_pool();
  prioritise();
  run_later(pool);
  run_repeatedly(pool);
  run_in_order(pool);
  shut_down();
  watch();
}

// `skua-proof CAUSE` has that fault, and `skua-proof CAUSE twin` does the same work without it. The
// programs from idle_pool on are ordinary ones with nothing wrong. Two CPUs are enough for each.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <latch>
#include <map>
#include <mutex>
#include <skua/skua.hpp>
#include <string_view>
#include <thread>
#include <vector>

namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;
using std::chrono::steady_clock;

[[gnu::noinline]] void take_steps(std::int64_t steps) {
  static thread_local volatile std::uint64_t kept = 1;
  std::uint64_t value = kept;
  for (; steps > 0; --steps) {
    value = (value ^ (value >> 29)) * 0xbf58476d1ce4e5b9;
  }
  kept = value;
}

const double steps_per_ns = [] {
  constexpr std::int64_t steps = 50'000;
  nanoseconds fastest = 1s;
  for (int tries = 0; tries < 10; ++tries) {
    const auto start = steady_clock::now();
    take_steps(steps);
    fastest = std::min<nanoseconds>(fastest, steady_clock::now() - start);
  }
  return steps / static_cast<double>(fastest.count());
}();

// A fixed amount of work. Watching the clock instead would make a preempted task do less.
void compute(nanoseconds length) {
  take_steps(static_cast<std::int64_t>(static_cast<double>(length.count()) * steps_per_ns));
}

auto work(nanoseconds length) {
  return [length] { compute(length); };
}

template <class Action>
void repeat(int times, Action action) {
  for (int done = 0; done < times; ++done) {
    action();
  }
}

// Keeps its rate however late each call is, as clients on a network do.
template <class Action>
void every(nanoseconds period, int times, Action action) {
  auto next = steady_clock::now();
  repeat(times, [&] {
    action();
    std::this_thread::sleep_until(next += period);
  });
}

// So that a finding has more than one site to choose from.
void add_bystanders(skua::thread_pool& pool) {
  repeat(10, [&] { pool.execute(work(200us), {.name = "bystander"}); });
}

void tasks_too_small(bool twin) {
  skua::thread_pool pool(2);
  add_bystanders(pool);
  const int batch = twin ? 10'000 : 1;
  repeat(8'000'000 / batch, [&] { pool.execute(work(batch * 20ns), {.name = "item"}); });
  pool.wait_idle();
}

void producer_bound(bool twin) {
  skua::thread_pool pool(2);
  add_bystanders(pool);
  repeat(250, [&] {
    compute(twin ? 0us : 800us);
    pool.execute(work(twin ? 1000us : 200us), {.name = "record"});
  });
  pool.wait_idle();
}

void fetch() {
  std::this_thread::sleep_for(4ms);
  compute(500us);
}

void fetch_in_scope() {
  {
    const skua::blocking_scope blocking;
    std::this_thread::sleep_for(4ms);
  }
  compute(500us);
}

void blocked_workers(bool twin) {
  skua::thread_pool pool(2);
  add_bystanders(pool);
  repeat(200, [&] { pool.execute(twin ? fetch_in_scope : fetch); });
  pool.wait_idle();
}

// A hold outlasts a time slice, so the workers meet at the lock even if they share a CPU.
void lock_contention(bool twin) {
  skua::mutex ledger("ledger");
  skua::mutex quiet("quiet");
  skua::thread_pool pool(2);
  add_bystanders(pool);
  const auto post = [&] {
    compute(twin ? 10ms : 0ms);
    {
      const std::scoped_lock hold(ledger);
      compute(twin ? 0ms : 10ms);
    }
    const std::scoped_lock hold(quiet);
  };
  repeat(30, [&] { pool.execute(post, {.name = "post"}); });
  pool.wait_idle();
}

void imbalance(bool twin) {
  skua::thread_pool pool(2);
  const int pieces = twin ? 60 : 1;
  repeat(4, [&] {
    add_bystanders(pool);
    repeat(pieces, [&] { pool.execute(work(60'000us / pieces), {.name = "tile"}); });
    pool.wait_idle();
  });
}

void keep_busy(std::size_t threads, std::size_t cpus) {
  skua::thread_pool pool(threads);
  repeat(100 * static_cast<int>(cpus), [&] { pool.execute(work(2ms), {.name = "crunch"}); });
  pool.wait_idle();
}

void oversubscription(bool twin) {
  const std::size_t cpus = skua::thread_pool({.min_threads = 0}).size();
  keep_busy(twin ? cpus : 4 * cpus, cpus);
}

// The fault shows only under a quota of one CPU.
void cpu_throttling(bool twin) { keep_busy(twin ? 1 : 2, 2); }

void wake_storm(bool twin) {
  skua::thread_pool pool({.threads = 2, .spin = 0us});
  add_bystanders(pool);
  repeat(10'000, [&] {
    if (twin) {
      pool.execute(work(20us), {.name = "ping"});
    } else {
      pool.submit(work(10us), {.name = "ping"}).get();
      compute(10us);
    }
  });
  pool.wait_idle();
}

// Each thread that has submitted has its own part of the global queue, for workers to look through.
void queue_contention(bool twin) {
  constexpr int connections = 4000;
  skua::thread_pool pool(2);
  std::latch closed(1);
  std::vector<std::jthread> threads;
  const auto greet = [&] { pool.execute(work(1us), {.name = "greeting"}); };
  repeat(connections, [&] {
    threads.emplace_back([&] {
      if (!twin) {
        greet();
      }
      closed.wait();
    });
    if (twin) {
      greet();
    }
  });
  repeat(30'000, [&] { pool.submit(work(3us), {.name = "request"}).get(); });
  closed.count_down();
}

void overload(bool twin) {
  skua::thread_pool pool(2);
  add_bystanders(pool);
  every(1ms, 200, [&] { pool.execute(work(twin ? 700us : 4ms), {.name = "request"}); });
  pool.wait_idle();
}

// A blocking_scope is no help if no spare may start.
void no_spares(bool /*twin*/) {
  skua::thread_pool pool({.threads = 2, .max_spare_threads = 0});
  repeat(60, [&] { pool.execute(fetch_in_scope, {.name = "fetch"}); });
  pool.wait_idle();
}

void idle_pool(bool /*twin*/) {
  const skua::thread_pool pool(2);
  std::this_thread::sleep_for(200ms);
}

void short_run(bool /*twin*/) {
  skua::thread_pool pool(2);
  repeat(1000, [&] { pool.submit(work(0ns)).get(); });
}

// Most requests are tiny, and some sleep or are long, but none holds up another.
void light_server(bool /*twin*/) {
  skua::thread_pool pool(2);
  int number = 0;
  every(1ms, 300, [&] {
    pool.execute(work(++number % 50 == 0 ? 5ms : 0ms), {.name = "request"});
    if (number % 10 == 0) {
      pool.execute(fetch, {.name = "query"});
    }
  });
}

void divide(skua::thread_pool& pool, int depth) {
  if (depth == 0) {
    compute(20us);
  } else {
    const auto half = [&] { divide(pool, depth - 1); };
    skua::fork_join(pool, half, half);
  }
}

void recursion(bool /*twin*/) {
  skua::thread_pool pool(2);
  pool.submit([&] { divide(pool, 14); }).get();
}

void parallel_loop(bool /*twin*/) {
  skua::thread_pool pool(2);
  repeat(20, [&] { skua::parallel_for(pool, 0, 10'000, [](int) { compute(2us); }); });
}

void batch(bool /*twin*/) {
  skua::thread_pool pool(2);
  repeat(400'000, [&] { pool.execute(work(1us)); });
  pool.wait_idle();
}

// The main thread is busy with its own work, and the pool only does its chores.
void background(bool /*twin*/) {
  skua::thread_pool pool(2);
  repeat(100, [&] {
    compute(2ms);
    pool.execute(work(20us));
  });
}

}  // namespace

int main(int count, char** arguments) {
  const std::map<std::string_view, void (*)(bool)> programs{{"tasks_too_small", tasks_too_small},
                                                            {"producer_bound", producer_bound},
                                                            {"blocked_workers", blocked_workers},
                                                            {"lock_contention", lock_contention},
                                                            {"imbalance", imbalance},
                                                            {"oversubscription", oversubscription},
                                                            {"cpu_throttling", cpu_throttling},
                                                            {"wake_storm", wake_storm},
                                                            {"queue_contention", queue_contention},
                                                            {"overload", overload},
                                                            {"no_spares", no_spares},
                                                            {"idle_pool", idle_pool},
                                                            {"short_run", short_run},
                                                            {"light_server", light_server},
                                                            {"recursion", recursion},
                                                            {"parallel_loop", parallel_loop},
                                                            {"batch", batch},
                                                            {"background", background}};
  const std::vector<std::string_view> words(arguments + 1, arguments + count);
  const bool twin = words.size() == 2 && words[1] == "twin";
  if ((words.size() != 1 && !twin) || !programs.contains(words[0])) {
    std::cerr << "usage: skua-proof PROGRAM [twin]\n";
    for (const auto& [name, program] : programs) {
      std::cerr << "  " << name << '\n';
    }
    return 2;
  }
  programs.at(words[0])(twin);
}

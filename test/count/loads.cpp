// Steady loads, written as a user would. Each gives a worker the same amount to do at every size of
// pool, so that a count which rises is the pool's doing.

#include "loads.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <skua/fork_join.hpp>
#include <skua/parallel.hpp>
#include <skua/task_group.hpp>
#include <skua/thread_pool.hpp>

namespace skua::count {
namespace {

constexpr std::size_t tasks_per_worker = 256;  // in one round, or in the queue
constexpr std::size_t workers_per_producer = 8;

std::size_t producers_for(std::size_t workers) {
  return std::max<std::size_t>(1, workers / workers_per_producer);
}

template <std::invocable Body>
void on_threads(std::size_t threads, Body body) {
  const auto call = [](void* shared) -> void* {
    (*static_cast<Body*>(shared))();
    return nullptr;
  };
  for (std::size_t i = 1; i < threads; ++i) {
    start_thread(call, &body);
  }
  body();
}

void saturated(std::size_t workers) {
  thread_pool pool(workers);
  on_threads(producers_for(workers), [&] {
    for (;;) {
      while (may_submit(workers * tasks_per_worker / 4)) {
        pool.execute([] { do_task(); });
      }
      spend(mean_task);
    }
  });
}

void half_loaded(std::size_t workers) {
  thread_pool pool(workers);
  const std::size_t producers = producers_for(workers);
  const nanoseconds mean_gap = 2 * mean_task / static_cast<std::int64_t>(workers / producers);
  on_threads(producers, [&] {
    for (nanoseconds due = now();;) {
      await_arrival(due, mean_gap);
      pool.execute([] { do_task(); });
    }
  });
}

// A binary tree of `size` tasks, each of which starts its children with `spawn`.
template <class Spawn>
void grow(const Spawn& spawn, std::size_t size) {
  for (const std::size_t branch : {size / 2, (size - 1) / 2}) {
    if (branch != 0) {
      spawn([&spawn, branch] { grow(spawn, branch); });
    }
  }
  do_task();
}

template <bool Planted>
void nested(std::size_t workers) {
  thread_pool pool(workers);
  alignas(detail::cache_line) std::atomic<std::size_t> spawned{0};
  const auto spawn = [&](auto task) {
    if constexpr (Planted) {
      ++spawned;
    }
    pool.execute(task);
  };
  for (;;) {
    spawn([&] { grow(spawn, workers * tasks_per_worker); });
    pool.wait_idle();
  }
}

void group(std::size_t workers) {
  thread_pool pool(workers);
  for (;;) {
    task_group tasks(pool);
    const auto spawn = [&](auto task) { tasks.run(task); };
    grow(spawn, workers * tasks_per_worker);
    tasks.wait();
  }
}

void halve(thread_pool& pool, std::size_t size) {
  if (size == 1) {
    do_task();
    return;
  }
  fork_join(pool, [&] { halve(pool, size / 2); }, [&] { halve(pool, size - (size / 2)); });
}

void forks(std::size_t workers) {
  thread_pool pool(workers);
  for (;;) {
    halve(pool, workers * tasks_per_worker);
  }
}

void loop(std::size_t workers) {
  thread_pool pool(workers);
  for (;;) {
    parallel_for(pool, std::size_t{0}, workers * tasks_per_worker, [](std::size_t) { do_task(); });
  }
}

}  // namespace

std::span<const load> loads() {
  static constexpr std::array all{load{"saturated", saturated},
                                  load{"half-loaded", half_loaded, 0.7},
                                  load{"nested", nested<false>},
                                  load{"fork-join", forks},
                                  load{"loop", loop},
                                  load{"group", group, 0.1, true}};
  return all;
}

load planted_write() { return {"planted", nested<true>}; }

}  // namespace skua::count

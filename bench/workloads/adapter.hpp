// What a pool's adapter offers. Only `adapter` is required: each other concept either adds rows,
// or replaces a fallback below with the pool's own better way.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <future>
#include <type_traits>
#include <utility>

#include "harness/tally.hpp"

namespace bench {

struct pool_shape {
  std::size_t workers;
  std::size_t producers = 1;  // Outside threads that will submit at the same time.
};

// Stands for any task that returns a number.
using value_task = std::uint64_t (*)();

template <class Pool>
concept adapter = std::constructible_from<Pool, pool_shape> &&
                  requires(Pool pool, tiny_task task) { pool.execute(task); };

// fork_join(f, g) gives both results as a pair or tuple. It is only called under fork_root(f).
template <class Pool>
concept has_fork_join = adapter<Pool> && requires(Pool pool, value_task task) {
  { pool.fork_root(task) } -> std::same_as<std::uint64_t>;
  pool.fork_join(task, task);
};

// An adapter opts out with `static constexpr bool runs_on_submitter_when_full = true`.
template <class Pool>
concept holds_backlog = adapter<Pool> && !requires { requires Pool::runs_on_submitter_when_full; };

// Calls body(sink), which submits many tasks to the sink. The sink is the adapter itself, unless
// that has a `burst` which sets up something faster, such as a task group.
template <adapter Pool, class Body>
void burst(Pool& pool, const Body& body) {
  if constexpr (requires { pool.burst(body); }) {
    pool.burst(body);
  } else {
    body(pool);
  }
}

// Submits from inside a task.
template <class Sink, class Task>
void execute_child(Sink& sink, Task task) {
  if constexpr (requires { sink.execute_child(task); }) {
    sink.execute_child(std::move(task));
  } else {
    sink.execute(std::move(task));
  }
}

// Returns the pool's own kind of future, or else a std::future.
template <class Sink, class Task>
auto submit(Sink& sink, Task task) {
  if constexpr (requires { sink.submit(task); }) {
    return sink.submit(std::move(task));
  } else {
    // oneTBB calls its tasks as const.
    struct const_callable {
      mutable std::packaged_task<std::invoke_result_t<Task&>()> packaged;
      void operator()() const { packaged(); }
    };
    const_callable wrapped{decltype(const_callable::packaged)(std::move(task))};
    auto result = wrapped.packaged.get_future();
    sink.execute(std::move(wrapped));
    return result;
  }
}

// Waits for the tasks numbered 1 to `tasks`, checks that each ran once, and returns their number.
template <adapter Pool>
std::uint64_t finish(Pool& pool, const tally& finished, std::uint64_t tasks) {
  if constexpr (requires { pool.wait_idle(); }) {
    pool.wait_idle();
  } else {
    finished.sleep_until_reached(tasks);
  }
  finished.check(tasks);
  return tasks;
}

}  // namespace bench

// What a pool's adapter offers. Only the constructor is required: each concept adds rows, and each
// fallback below can be replaced with the pool's own better way.
#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <future>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "harness/tally.hpp"

namespace bench {

struct pool_shape {
  std::size_t workers;
  std::size_t producers = 1;              // Outside threads that will submit at the same time.
  std::optional<std::size_t> capacity{};  // Only set for pools with has_capacity.
  bool lazy = false;                      // Only set for pools with has_lazy_threads.
  // Whether the caller has other things to do. A pool must then not count it as a worker.
  bool caller_is_busy = false;
};

enum class urgency { low, normal, high };

// Stands for any task that returns a number.
using value_task = std::uint64_t (*)();

template <class Pool>
concept adapter = std::constructible_from<Pool, pool_shape> &&
                  requires(Pool pool, tiny_task task) { pool.execute(task); };

// Stands for the body of a burst or a group.
inline constexpr auto any_submitter = [](auto& /*sink*/) {};

// Also met by a pool that takes tasks only inside a `burst` of its own, from one outside thread.
template <class Pool>
concept has_bursts = adapter<Pool> || requires(Pool pool) { pool.burst(any_submitter); };

// in_group(f) calls f(sink), and then waits for the tasks that f gave to that sink.
template <class Pool>
concept has_groups = requires(Pool pool) { pool.in_group(any_submitter); };

// fork_join(f, g) gives both results as a pair or tuple. It is only called under fork_root(f).
template <class Pool>
concept has_fork_join = requires(Pool pool, value_task task) {
  { pool.fork_root(task) } -> std::same_as<std::uint64_t>;
  pool.fork_join(task, task);
};

// fork_group(f) is in_group(f) for a caller under fork_root. A pool can leave it to in_group.
template <class Pool>
concept has_nested_groups = has_fork_join<Pool> && has_groups<Pool>;

// Pool::run_blocking(f) calls f, having told the pool that it will block.
template <class Pool>
concept has_blocking_hint = requires(tiny_task call) { Pool::run_blocking(call); };

// An adapter opts out with `static constexpr bool runs_on_submitter_when_full = true`.
template <class Pool>
concept holds_backlog = adapter<Pool> && !requires { requires Pool::runs_on_submitter_when_full; };

template <class Pool>
concept has_capacity = adapter<Pool> && Pool::blocks_at_capacity;

template <class Pool>
concept has_lazy_threads = adapter<Pool> && Pool::starts_threads_on_demand;

template <class Pool>
concept has_priorities =
    adapter<Pool> && requires(Pool pool, tiny_task task) { pool.execute_with(urgency::low, task); };

// chain(n, f) applies f to 0 n times, each time as a continuation of the time before.
template <class Pool>
concept has_continuations =
    adapter<Pool> && requires(Pool pool, std::size_t links, std::uint64_t (*step)(std::uint64_t)) {
      { pool.chain(links, step) } -> std::same_as<std::uint64_t>;
    };

// gather(n, f, g) runs f(1) to f(n) as tasks, then g(their results) in one that depends on them
// all.
template <class Pool>
concept has_fan_in =
    adapter<Pool> && requires(Pool pool, std::size_t inputs, std::uint64_t (*input)(std::uint64_t),
                              std::uint64_t (*join)(const std::vector<std::uint64_t>&)) {
      { pool.gather(inputs, input, join) } -> std::same_as<std::uint64_t>;
    };

// Each task has a handle of its own. It is only called under `burst`.
template <class Pool>
concept has_cancellation = adapter<Pool> && requires(Pool pool, tiny_task task) {
  pool.submit_cancellable(task).cancel();
  pool.submit_cancellable(task).wait();
};

// The handle's cancel() says whether it stopped the task.
template <class Pool>
concept has_timers = adapter<Pool> && requires(Pool pool, tiny_task task) {
  { pool.set_timer(std::chrono::microseconds(), task).cancel() } -> std::convertible_to<bool>;
};

template <class Pool>
concept has_strands =
    adapter<Pool> && requires(Pool pool, tiny_task task) { pool.make_strand().execute(task); };

// What a loop's author knows of its iterations, and so may choose a schedule by.
struct even_cost {};
struct rising_cost {};

// for_chunks(cost, n, f) calls f(begin, end) on chunks that cover [0, n).
template <class Pool>
concept has_loops = requires(Pool pool, std::size_t count, void (*body)(std::size_t, std::size_t)) {
  pool.for_chunks(even_cost{}, count, body);
  pool.for_chunks(rising_cost{}, count, body);
};

// sum(n, f) adds up f(0) to f(n - 1).
template <class Pool>
concept has_reduce = requires(Pool pool, std::size_t count, std::uint64_t (*term)(std::size_t)) {
  { pool.sum(count, term) } -> std::same_as<std::uint64_t>;
};

using element = std::uint32_t;

// Writes the inclusive prefix sums.
template <class Pool>
concept has_scan = requires(Pool pool, std::span<const element> input, element* output) {
  pool.scan(input, output);
};

template <class Pool>
concept has_sort = requires(Pool pool, std::span<element> values) { pool.sort(values); };

// spawn_hopping(n, f) starts a coroutine that reschedules itself n times, calling f(0) to f(n - 1)
// after each in turn.
template <class Pool>
concept has_coroutines = requires(Pool pool, std::uint64_t hops, void (*visit)(std::uint64_t)) {
  pool.spawn_hopping(hops, visit).get();
};

// Adds term(begin) to term(end - 1), for the pools whose reduction deals in chunks.
std::uint64_t sum_of_terms(auto term, std::size_t begin, std::size_t end) {
  std::uint64_t sum = 0;
  for (std::size_t i = begin; i < end; ++i) {
    sum += term(i);
  }
  return sum;
}

// Calls the body on this thread. A pool that a thread must join to run loops is joined once, here.
template <class Pool, class Body>
auto attached(Pool& pool, const Body& body) {
  if constexpr (requires { pool.attached(body); }) {
    return pool.attached(body);
  } else {
    return body();
  }
}

// The threads that the pool owns. Fewer than asked for where the pool counts the caller as one.
template <adapter Pool>
std::size_t own_threads(const Pool& pool, std::size_t workers) {
  if constexpr (requires { pool.own_threads(); }) {
    return pool.own_threads();
  } else {
    return workers;
  }
}

// Calls body(sink), which submits many tasks to the sink. The sink is the adapter itself, unless
// that has a `burst` which sets up something faster, such as a task group.
template <has_bursts Pool, class Body>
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

// Calls part(0) to part(count - 1) in parallel, the last on this thread, and waits for them.
template <has_nested_groups Pool, class Part>
void fork_each(Pool& pool, std::size_t count, const Part& part) {
  const auto fork = [&](auto& group) {
    for (std::size_t index = 0; index + 1 < count; ++index) {
      group.execute([&part, index] { part(index); });
    }
    part(count - 1);
  };
  if constexpr (requires { pool.fork_group(fork); }) {
    pool.fork_group(fork);
  } else {
    pool.in_group(fork);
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
template <has_bursts Pool>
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

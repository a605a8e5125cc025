// Tasks that make tasks.
#pragma once

#include <cstdint>
#include <utility>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"

namespace bench {

struct nested {
  static constexpr row info{"nested",
                            unit::nanoseconds,
                            "task",
                            times_faster(3),
                            "Each task submits two more, for 20 levels",
                            "openmp"};
  static constexpr unsigned levels = 20;

  // A node of a binary tree, numbered as in a heap. At 16 bytes, std::function holds it inline.
  template <class Sink>
  struct node {
    Sink* sink;
    std::uint32_t number;
    std::uint32_t last;

    void operator()() const {
      if (2 * number < last) {
        execute_child(*sink, node{sink, 2 * number, last});
        execute_child(*sink, node{sink, 2 * number + 1, last});
      }
      tally::add(number);
    }
  };

  template <has_bursts Pool>
  static measurement run(const settings& chosen) {
    Pool pool(pool_shape{.workers = chosen.workers});
    return time_rounds(chosen, (1U << levels) - 1, [&](std::uint64_t size) {
      // A tree whose nodes have two children or none has an odd number of them.
      const auto last = static_cast<std::uint32_t>(size | 1U);
      const tally finished;
      burst(pool, [last]<class Sink>(Sink& sink) { sink.execute(node<Sink>{&sink, 1, last}); });
      return finish(pool, finished, last);
    });
  }
};

constexpr std::uint64_t serial_fibonacci(unsigned n) {
  std::uint64_t current = 0;
  for (std::uint64_t next = 1; n > 0; --n) {
    current = std::exchange(next, current + next);
  }
  return current;
}

struct fork_join {
  static constexpr row info{"fork-join", unit::nanoseconds, "fork", times_faster(12),
                            "fib(30), with no cut-off"};

  static constexpr std::uint64_t forks(unsigned n) { return serial_fibonacci(n + 1) - 1; }

  template <has_fork_join Pool>
  static std::uint64_t fibonacci(Pool& pool, unsigned n) {
    if (n < 2) {
      return n;
    }
    const auto [left, right] = pool.fork_join([&pool, n] { return fibonacci(pool, n - 1); },
                                              [&pool, n] { return fibonacci(pool, n - 2); });
    return left + right;
  }

  template <has_fork_join Pool>
  static measurement run(const settings& chosen) {
    Pool pool(pool_shape{.workers = chosen.workers});
    return time_rounds(chosen, forks(30), [&](std::uint64_t size) {
      unsigned n = 0;
      while (forks(n + 1) <= size) {
        ++n;
      }
      check_equal("Fibonacci number", pool.fork_root([&] { return fibonacci(pool, n); }),
                  serial_fibonacci(n));
      return forks(n);
    });
  }
};

}  // namespace bench

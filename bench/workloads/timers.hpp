// Not every pool's own wait covers timers, so these rows wait for the tally in all of them.
#pragma once

#include <chrono>
#include <cstdint>
#include <utility>
#include <vector>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"

namespace bench {

// Times rounds that set one timer per number, each with a Task(number) and due within a millisecond
// of `delay`, and then pass their handles to after_setting.
template <has_timers Pool, class Task>
measurement time_timers(const settings& chosen, std::chrono::microseconds delay,
                        const auto& after_setting) {
  Pool pool(pool_shape{.workers = chosen.workers});
  std::vector<decltype(pool.set_timer(delay, Task(0)))> timers;
  return time_rounds(chosen, 100'000, [&](std::uint64_t size) {
    const tally finished;
    timers.reserve(size);
    for (std::uint64_t number = 1; number <= size; ++number) {
      // The factor scatters the deadlines, as sorted ones are a heap's easiest case.
      const std::chrono::microseconds offset(number * 617 % 1000);
      timers.push_back(pool.set_timer(delay + offset, Task(number)));
    }
    after_setting(timers);
    finished.sleep_until_reached(size);
    finished.check(size);
    timers.clear();
    return size;
  });
}

// Timeouts that never expire, as most of a server's do not.
struct timer_cancel {
  static constexpr row info{"timer-cancel", unit::nanoseconds, "timer", times_faster(2),
                            "Set 100,000 timers, and cancel them"};

  // Counts as finished when it is destroyed, so the round includes the pool's cleaning up.
  class timeout {
   public:
    explicit timeout(std::uint64_t number) : number_(number) {}
    timeout(timeout&& other) noexcept : number_(std::exchange(other.number_, 0)) {}
    ~timeout() {
      if (number_ != 0) {
        tally::add(number_);
      }
    }

    // Running spoils the sum.
    void operator()() const { tally::add(number_); }

   private:
    std::uint64_t number_;
  };

  template <has_timers Pool>
  static measurement run(const settings& chosen) {
    return time_timers<Pool, timeout>(chosen, std::chrono::hours(1), [](auto& timers) {
      std::uint64_t cancelled = 0;
      for (auto& timer : timers) {
        cancelled += timer.cancel() ? 1U : 0U;
      }
      check_equal("number of cancelled timers", cancelled, timers.size());
    });
  }
};

struct timer_fire {
  static constexpr row info{"timer-fire", unit::nanoseconds, "timer", times_faster(2),
                            "Set 100,000 timers, and wait for them"};

  template <has_timers Pool>
  static measurement run(const settings& chosen) {
    return time_timers<Pool, tiny_task>(chosen, {}, [](const auto&) {});
  }
};

}  // namespace bench

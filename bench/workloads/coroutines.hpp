// Coroutines that suspend, and ask their pool to resume them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"

namespace bench {

template <has_coroutines Pool>
measurement time_hops(const settings& chosen, std::uint64_t coroutines) {
  Pool pool(pool_shape{.workers = chosen.workers});
  return time_rounds(chosen, 200'000, [&](std::uint64_t size) {
    const std::uint64_t hops = std::max<std::uint64_t>(size / coroutines, 1);
    const tally finished;
    const auto start = [&](std::uint64_t index) {
      return pool.spawn_hopping(
          hops, [first = index * hops + 1](std::uint64_t hop) { tally::add(first + hop); });
    };
    std::vector<decltype(start(0))> running;
    running.reserve(coroutines);
    for (std::uint64_t index = 0; index < coroutines; ++index) {
      running.push_back(start(index));
    }
    for (auto& each : running) {
      each.get();
    }
    finished.check(coroutines * hops);
    return coroutines * hops;
  });
}

struct hop_1 {
  static constexpr row info{"hop-1", unit::nanoseconds, "hop", times_faster(2),
                            "A coroutine reschedules itself"};

  template <has_coroutines Pool>
  static measurement run(const settings& chosen) {
    return time_hops<Pool>(chosen, 1);
  }
};

struct hop_100 {
  static constexpr row info{"hop-100", unit::nanoseconds, "hop", times_faster(2),
                            "100 coroutines reschedule themselves"};

  template <has_coroutines Pool>
  static measurement run(const settings& chosen) {
    return time_hops<Pool>(chosen, 100);
  }
};

}  // namespace bench

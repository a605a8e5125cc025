#pragma once

#include <cstdint>
#include <vector>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"
#include "workloads/gate.hpp"

namespace bench {

// Queues tasks behind busy workers, cancels every second one, and waits for them all. Sparing the
// others keeps this about single tasks, rather than about dropping a whole group.
struct cancel {
  static constexpr row info{"cancel", unit::nanoseconds, "task", times_faster(2),
                            "Queue 10,000 tasks, and cancel every second one"};

  template <has_cancellation Pool>
  static measurement run(const settings& chosen) {
    Pool pool(pool_shape{.workers = chosen.workers});
    std::vector<decltype(pool.submit_cancellable(tiny_task(0)))> handles;
    return time_rounds(chosen, 10'000, [&](std::uint64_t size) {
      const auto pairs = size / 2;
      const tally finished;
      burst(pool, [&](auto& sink) {
        {
          const gate closed(sink, own_threads(pool, chosen.workers));
          // Each number is queued twice, so the sum is only right if one of the two never runs.
          for (std::uint64_t index = 0; index < 2 * pairs; ++index) {
            handles.push_back(pool.submit_cancellable(tiny_task(index / 2 + 1)));
          }
          for (std::size_t index = 0; index < handles.size(); index += 2) {
            handles[index].cancel();
          }
        }
        for (auto& handle : handles) {
          handle.wait();
        }
        handles.clear();
      });
      finished.check(pairs);
      return 2 * pairs;
    });
  }
};

}  // namespace bench

// Tasks that an outside thread starts together and waits for together.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"
#include "workloads/sizes.hpp"

namespace bench {

template <has_groups Pool>
measurement time_groups(const settings& chosen, std::size_t count) {
  Pool pool(pool_shape{.workers = chosen.workers});
  return attached(pool, [&] {
    return time_rounds(chosen, std::max(count, medium), [&](std::uint64_t size) {
      const batch round(size, count);
      for (std::size_t call = 0; call < round.calls; ++call) {
        const tally finished;
        pool.in_group([tasks = round.count](auto& group) {
          for (std::uint64_t number = 1; number <= tasks; ++number) {
            group.execute(tiny_task(number));
          }
        });
        finished.check(round.count);
      }
      return round.elements();
    });
  });
}

template <std::size_t Count>
struct group {
  static constexpr row info =
      sized_row(Count, {"group-1e3", "group-1e5", "group-1e7"}, "task", times_faster(2),
                "Give a group so many tiny tasks, and wait for it");

  template <has_groups Pool>
  static measurement run(const settings& chosen) {
    return time_groups<Pool>(chosen, Count);
  }
};

}  // namespace bench

// Tasks whose order of running the submitter has a say in.
#pragma once

#include <array>
#include <cstdint>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"

namespace bench {

struct priorities {
  static constexpr row info{"priorities", unit::nanoseconds, "task", times_faster(2),
                            "Tiny tasks, in turn at three priorities"};

  template <has_priorities Pool>
  static measurement run(const settings& chosen) {
    static constexpr std::array levels{urgency::low, urgency::normal, urgency::high};
    Pool pool(pool_shape{.workers = chosen.workers});
    return time_rounds(chosen, 300'000, [&](std::uint64_t size) {
      const tally finished;
      for (std::uint64_t number = 1; number <= size; ++number) {
        pool.execute_with(levels[number % levels.size()], tiny_task(number));
      }
      return finish(pool, finished, size);
    });
  }
};

struct strands {
  static constexpr row info{"strands", unit::nanoseconds, "task", times_faster(2),
                            "Tiny tasks, in turn to four strands"};
  static constexpr std::size_t count = 4;

  // Plain fields, which only the strand protects.
  struct alignas(separate_cache_lines) history {
    std::uint64_t latest = 0;
    std::uint64_t out_of_order = 0;
  };

  template <has_strands Pool>
  static measurement run(const settings& chosen) {
    Pool pool(pool_shape{.workers = chosen.workers});
    std::array lanes{pool.make_strand(), pool.make_strand(), pool.make_strand(),
                     pool.make_strand()};
    static_assert(std::tuple_size_v<decltype(lanes)> == count);
    return time_rounds(chosen, 300'000, [&](std::uint64_t size) {
      std::array<history, count> histories;
      const tally finished;
      for (std::uint64_t number = 1; number <= size; ++number) {
        lanes[number % count].execute([seen = &histories[number % count], number] {
          seen->out_of_order += number < seen->latest ? 1 : 0;
          seen->latest = number;
          tally::add(number);
        });
      }
      finish(pool, finished, size);
      for (const auto& seen : histories) {
        check_equal("number of tasks out of order", seen.out_of_order, 0);
      }
      return size;
    });
  }
};

}  // namespace bench

#pragma once

#include "workloads/tree.hpp"

namespace bench {

// Its tasks do no work, so it has the target of the rows where scheduling is the cost.
struct skynet {
  static constexpr row info{"skynet", unit::microseconds, "run", times_faster(2),
                            "Each task starts ten more, down to 1,000,000, and adds their answers"};

  struct numbers {
    static constexpr std::uint32_t most_children = 10;

    std::uint32_t first;
    std::uint32_t count;

    void visit(branches<numbers>& found) const {
      if (count == 1) {
        found.value = first;
        return;
      }
      const std::uint32_t each = count / most_children;
      for (std::uint32_t child = 0; child < most_children; ++child) {
        found.add({first + child * each, each});
      }
    }
  };

  template <has_trees Pool>
  static measurement run(const settings& chosen) {
    return time_tree<Pool>(chosen, numbers{1, chosen.is_smoke() ? 1000U : 1'000'000U});
  }
};

}  // namespace bench

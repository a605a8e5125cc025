#pragma once

#include <bit>

#include "workloads/kernels.hpp"
#include "workloads/tree.hpp"

namespace bench {

struct n_queens {
  static constexpr row info{"n-queens", unit::microseconds, "run", no_slower,
                            "Count the ways to place 13 queens, with tasks for the first 4 rows"};

  struct position {
    static constexpr std::size_t most_children = 13;
    static constexpr int rows_with_tasks = 4;

    board so_far;
    unsigned size;

    void visit(branches<position>& found) const {
      if (std::popcount(so_far.columns) == rows_with_tasks) {
        found.value = count_queens(so_far, size);
        return;
      }
      for (auto safe = so_far.safe_squares(size); safe != 0; safe &= safe - 1) {
        found.add({so_far.with_queen(1U << std::countr_zero(safe)), size});
      }
    }
  };

  template <has_trees Pool>
  static measurement run(const settings& chosen) {
    return time_tree<Pool>(chosen, position{{}, chosen.is_smoke() ? 8U : 13U});
  }
};

}  // namespace bench

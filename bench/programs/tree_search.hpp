#pragma once

#include "workloads/kernels.hpp"
#include "workloads/tree.hpp"

namespace bench {

// Unbalanced tree search, on a binomial tree. Below a few full levels, a node's hash gives it eight
// children or none, and on average just under one. So most subtrees are tiny, and a few are huge.
struct tree_search {
  static constexpr row info{"tree-search", unit::microseconds, "run", no_slower,
                            "Visit every node of a very unbalanced tree"};

  struct node {
    static constexpr std::size_t most_children = 8;
    static constexpr std::uint64_t parents_in_1024 = 126;
    static constexpr std::uint64_t hash_steps = 64;

    std::uint64_t seed;
    unsigned full_levels;

    void visit(branches<node>& found) const {
      found.value = scramble(seed, hash_steps);
      if (full_levels > 0 || found.value >> 54U < parents_in_1024) {
        while (found.count < most_children) {
          found.add({found.value + found.count + 1, full_levels > 0 ? full_levels - 1 : 0});
        }
      }
    }
  };

  template <has_trees Pool>
  static measurement run(const settings& chosen) {
    return time_tree<Pool>(chosen, node{1, chosen.is_smoke() ? 2U : 4U});
  }
};

}  // namespace bench

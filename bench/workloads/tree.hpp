// Adds up a tree with a task for each node, in the best way that the pool has.
#pragma once

#include <array>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <future>
#include <memory>
#include <numeric>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"

namespace bench {

// What a visit to a node found.
template <class Node>
struct branches {
  std::uint64_t value = 0;
  std::size_t count = 0;
  std::array<Node, Node::most_children> children;  // Only the first `count` are set.

  void add(const Node& child) { children[count++] = child; }
};

template <class Node>
concept tree_node = requires(const Node node, branches<Node> found) { node.visit(found); };

template <class Pool>
concept has_trees = has_nested_groups<Pool> || adapter<Pool>;

template <tree_node Node>
std::uint64_t sum_serially(const Node& node) {
  branches<Node> found;
  node.visit(found);
  for (std::size_t index = 0; index < found.count; ++index) {
    found.value += sum_serially(found.children[index]);
  }
  return found.value;
}

template <has_nested_groups Pool, tree_node Node>
std::uint64_t sum_by_forking(Pool& pool, const Node& node) {
  branches<Node> found;
  node.visit(found);
  if (found.count == 0) {
    return found.value;
  }
  std::array<std::uint64_t, Node::most_children> sums{};
  fork_each(pool, found.count,
            [&](std::size_t index) { sums[index] = sum_by_forking(pool, found.children[index]); });
  return std::accumulate(sums.begin(), sums.begin() + found.count, found.value);
}

// For a pool whose tasks cannot wait for others: the last child to finish passes the sum up.
template <adapter Pool, tree_node Node>
class pending_sum {
 public:
  static std::uint64_t of(Pool& pool, const Node& root) {
    auto* top = new pending_sum(pool, nullptr, {0, 1, {root}});
    top->total_ = std::make_unique<std::promise<std::uint64_t>>();
    auto result = top->total_->get_future();
    pool.execute([top] { top->visit_child(0); });
    return result.get();
  }

 private:
  pending_sum(Pool& pool, pending_sum* parent, const branches<Node>& found)
      : pool_(pool), parent_(parent), found_(found), sum_(found.value), unfinished_(found.count) {}

  void visit_child(std::size_t index) {
    branches<Node> below;
    found_.children[index].visit(below);
    if (below.count == 0) {
      finish_child(below.value);
      return;
    }
    auto* next = new pending_sum(pool_, this, below);
    for (std::size_t child = 0; child + 1 < below.count; ++child) {
      execute_child(pool_, [next, child] { next->visit_child(child); });
    }
    next->visit_child(below.count - 1);
  }

  void finish_child(std::uint64_t value) {
    sum_ += value;
    if (--unfinished_ != 0) {
      return;
    }
    if (parent_ != nullptr) {
      parent_->finish_child(sum_);
    } else {
      total_->set_value(sum_);
    }
    delete this;
  }

  Pool& pool_;
  pending_sum* parent_;
  std::unique_ptr<std::promise<std::uint64_t>> total_;  // Only at the top.
  branches<Node> found_;
  std::atomic<std::uint64_t> sum_;
  std::atomic<std::size_t> unfinished_;
};

template <has_trees Pool, tree_node Node>
measurement time_tree(const settings& chosen, const Node& root) {
  const auto expected = sum_serially(root);
  Pool pool(pool_shape{.workers = chosen.workers});
  return time_program(chosen, [&] {
    std::uint64_t sum = 0;
    if constexpr (has_nested_groups<Pool>) {
      sum = pool.fork_root([&] { return sum_by_forking(pool, root); });
    } else {
      sum = pending_sum<Pool, Node>::of(pool, root);
    }
    check_equal("sum over the tree", sum, expected);
  });
}

}  // namespace bench

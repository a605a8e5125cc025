#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/parallel_scan.h>
#include <oneapi/tbb/parallel_sort.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <oneapi/tbb/version.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "workloads/all.hpp"

namespace bench {
namespace {

namespace flow = tbb::flow;
using task_node = flow::continue_node<flow::continue_msg>;
// Runs straight after its last input, with no task of its own. Its body must be noexcept for that.
using continuation_node = flow::continue_node<flow::continue_msg, flow::lightweight>;

using index_range = tbb::blocked_range<std::size_t>;

tbb::static_partitioner partitioner_for(even_cost) { return {}; }
tbb::auto_partitioner partitioner_for(rising_cost) { return {}; }

struct group_sink {
  void execute(auto task) { group.run(std::move(task)); }

  tbb::task_group group;
};

// A group is the smallest thing that oneTBB can cancel.
struct group_of_one {
  void cancel() const { group->cancel(); }
  void wait() const { group->wait(); }

  std::unique_ptr<tbb::task_group> group = std::make_unique<tbb::task_group>();
};

class onetbb_adapter {
 public:
  static constexpr bool starts_threads_on_demand = true;

  // As by default, the caller is one of the workers. Futures need at least one thread besides.
  explicit onetbb_adapter(const pool_shape& shape)
      : own_threads_(std::max<std::size_t>(shape.workers - (shape.caller_is_busy ? 0 : 1), 1)),
        limit_(tbb::global_control::max_allowed_parallelism, own_threads_ + 1),
        arena_(make_arena(shape, tbb::task_arena::priority::normal)),
        low_arena_(make_arena(shape, tbb::task_arena::priority::low)),
        high_arena_(make_arena(shape, tbb::task_arena::priority::high)) {}

  std::size_t own_threads() const { return own_threads_; }

  void execute(auto task) { arena_.enqueue(std::move(task)); }

  // task_group::run beats enqueue. Each producer has its own group, so they share no counter.
  void burst(const auto& body) {
    arena_.execute([&] { in_group(body); });
  }

  static void in_group(const auto& body) {
    group_sink sink;
    body(sink);
    sink.group.wait();
  }

  std::uint64_t fork_root(auto task) { return arena_.execute(task); }

  template <class Left, class Right>
  static std::pair<std::uint64_t, std::uint64_t> fork_join(Left left, Right right) {
    std::pair<std::uint64_t, std::uint64_t> results;
    tbb::parallel_invoke([&] { results.first = left(); }, [&] { results.second = right(); });
    return results;
  }

  // A program that uses the default arena does not pay to enter it for each loop either.
  auto attached(const auto& body) { return arena_.execute(body); }

  static void for_chunks(auto cost, std::size_t count, auto body) {
    tbb::parallel_for(
        index_range(0, count), [body](const index_range& part) { body(part.begin(), part.end()); },
        partitioner_for(cost));
  }

  static std::uint64_t sum(std::size_t count, auto term) {
    const auto add_part = [term](const index_range& part, std::uint64_t so_far) {
      return so_far + sum_of_terms(term, part.begin(), part.end());
    };
    return tbb::parallel_reduce(index_range(0, count), std::uint64_t{0}, add_part, std::plus(),
                                partitioner_for(even_cost{}));
  }

  static void scan(std::span<const element> input, element* output) {
    const auto scan_part = [=](const index_range& part, element so_far, bool is_final) {
      const auto items = input.subspan(part.begin(), part.size());
      if (!is_final) {
        return std::accumulate(items.begin(), items.end(), so_far);
      }
      std::inclusive_scan(items.begin(), items.end(), output + part.begin(), std::plus(), so_far);
      return output[part.end() - 1];
    };
    tbb::parallel_scan(index_range(0, input.size()), element{0}, scan_part, std::plus());
  }

  static void sort(std::span<element> values) { tbb::parallel_sort(values.begin(), values.end()); }

  void execute_with(urgency level, auto task) {
    auto& arena = level == urgency::low    ? low_arena_
                  : level == urgency::high ? high_arena_
                                           : arena_;
    arena.enqueue(std::move(task));
  }

  std::uint64_t chain(std::size_t links, auto step) {
    return arena_.execute([&] {
      std::uint64_t value = 0;
      flow::graph graph;
      task_node first(graph, [](flow::continue_msg) {});
      std::deque<continuation_node> nodes;
      flow::sender<flow::continue_msg>* previous = &first;
      for (std::size_t link = 0; link < links; ++link) {
        nodes.emplace_back(graph,
                           [&value, step](flow::continue_msg) noexcept { value = step(value); });
        flow::make_edge(*previous, nodes.back());
        previous = &nodes.back();
      }
      first.try_put({});
      graph.wait_for_all();
      return value;
    });
  }

  std::uint64_t gather(std::size_t inputs, auto input, auto join) {
    return arena_.execute([&] {
      std::vector<std::uint64_t> values(inputs);
      std::uint64_t result = 0;
      flow::graph graph;
      continuation_node last(graph, [&](flow::continue_msg) noexcept { result = join(values); });
      std::deque<task_node> nodes;
      for (std::size_t index = 0; index < inputs; ++index) {
        nodes.emplace_back(graph, [&values, input, index](flow::continue_msg) {
          values[index] = input(index + 1);
        });
        flow::make_edge(nodes.back(), last);
      }
      for (auto& node : nodes) {
        node.try_put({});
      }
      graph.wait_for_all();
      return result;
    });
  }

  static group_of_one submit_cancellable(auto task) {
    group_of_one handle;
    handle.group->run(std::move(task));
    return handle;
  }

 private:
  // An arena is only set up when it is first used, so the unused ones cost nothing.
  tbb::task_arena make_arena(const pool_shape& shape, tbb::task_arena::priority priority) const {
    return {static_cast<int>(own_threads_ + shape.producers),
            static_cast<unsigned>(shape.producers), priority};
  }

  std::size_t own_threads_;
  tbb::global_control limit_;
  tbb::task_arena arena_;
  tbb::task_arena low_arena_;
  tbb::task_arena high_arena_;
};

const bool added = add_pool<onetbb_adapter>("onetbb", {TBB_VERSION_MAJOR, TBB_VERSION_MINOR});

}  // namespace
}  // namespace bench

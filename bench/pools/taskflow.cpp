#include <functional>
#include <optional>
#include <span>
#include <taskflow/algorithm/for_each.hpp>
#include <taskflow/algorithm/reduce.hpp>
#include <taskflow/algorithm/scan.hpp>
#include <taskflow/algorithm/sort.hpp>
#include <taskflow/taskflow.hpp>
#include <utility>
#include <vector>

#include "workloads/all.hpp"

namespace bench {
namespace {

using index_range = tf::IndexRange<std::size_t>;

tf::StaticPartitioner<> partitioner_for(even_cost) { return {}; }
tf::GuidedPartitioner<> partitioner_for(rising_cost) { return {}; }

struct group_sink {
  void execute(auto task) { group.silent_async(std::move(task)); }

  tf::TaskGroup group;
};

class taskflow_adapter {
 public:
  explicit taskflow_adapter(const pool_shape& shape) : executor_(shape.workers) {}

  void execute(auto task) { executor_.silent_async(std::move(task)); }
  auto submit(auto task) { return executor_.async(std::move(task)); }
  void wait_idle() { executor_.wait_for_all(); }

  // Only a worker may make a task group.
  std::uint64_t fork_root(auto task) { return submit(task).get(); }

  template <class Left, class Right>
  std::pair<std::uint64_t, std::uint64_t> fork_join(Left left, Right right) {
    std::pair<std::uint64_t, std::uint64_t> results;
    auto group = executor_.task_group();
    group.silent_async([&] { results.first = left(); });
    results.second = right();
    group.corun();
    return results;
  }

  void for_chunks(auto cost, std::size_t count, auto body) {
    const auto chunk = [body](const index_range& part) { body(part.begin(), part.end()); };
    submit(tf::make_for_each_by_index_task(index_range(0, count, 1), chunk, partitioner_for(cost)))
        .get();
  }

  std::uint64_t sum(std::size_t count, auto term) {
    const auto add_part = [term](const index_range& part, std::optional<std::uint64_t> so_far) {
      return so_far.value_or(0) + sum_of_terms(term, part.begin(), part.end());
    };
    std::uint64_t total = 0;
    submit(tf::make_reduce_by_index_task(index_range(0, count, 1), total, add_part, std::plus(),
                                         partitioner_for(even_cost{})))
        .get();
    return total;
  }

  void scan(std::span<const element> input, element* output) {
    submit(tf::make_inclusive_scan_task(input.begin(), input.end(), output, std::plus())).get();
  }

  void sort(std::span<element> values) {
    submit(tf::make_sort_task(values.begin(), values.end())).get();
  }

  void in_group(const auto& body) {
    submit([&] { fork_group(body); }).get();
  }

  void fork_group(const auto& body) {
    group_sink sink{executor_.task_group()};
    body(sink);
    sink.group.corun();
  }

  std::uint64_t chain(std::size_t links, auto step) {
    std::uint64_t value = 0;
    tf::AsyncTask last;
    for (std::size_t link = 0; link < links; ++link) {
      last = executor_.silent_dependent_async([&value, step] { value = step(value); }, last);
    }
    wait_idle();
    return value;
  }

  std::uint64_t gather(std::size_t inputs, auto input, auto join) {
    std::vector<std::uint64_t> values(inputs);
    std::vector<tf::AsyncTask> tasks;
    tasks.reserve(inputs);
    for (std::size_t index = 0; index < inputs; ++index) {
      tasks.push_back(executor_.silent_dependent_async(
          [&values, input, index] { values[index] = input(index + 1); }));
    }
    return executor_.dependent_async([&] { return join(values); }, tasks.begin(), tasks.end())
        .second.get();
  }

  // Only the run of a whole graph can be cancelled from outside.
  tf::Future<void> submit_cancellable(auto task) {
    tf::Taskflow graph;
    graph.emplace(std::move(task));
    return executor_.run(std::move(graph));
  }

 private:
  tf::Executor executor_;
};

const bool added =
    add_pool<taskflow_adapter>("taskflow", {TF_MAJOR_VERSION, TF_MINOR_VERSION, TF_PATCH_VERSION});

}  // namespace
}  // namespace bench

#include <taskflow/taskflow.hpp>
#include <utility>

#include "workloads/all.hpp"

namespace bench {
namespace {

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

 private:
  tf::Executor executor_;
};

const bool added = add_pool<taskflow_adapter>("taskflow");

}  // namespace
}  // namespace bench

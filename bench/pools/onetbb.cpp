#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_invoke.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <utility>

#include "workloads/all.hpp"

namespace bench {
namespace {

struct group_sink {
  void execute(auto task) { group.run(std::move(task)); }

  tbb::task_group group;
};

class onetbb_adapter {
 public:
  // oneTBB counts outside threads in its limits, so they are added to get the full set of workers.
  explicit onetbb_adapter(const pool_shape& shape)
      : limit_(tbb::global_control::max_allowed_parallelism, shape.workers + 1),
        arena_(static_cast<int>(shape.workers + shape.producers),
               static_cast<unsigned>(shape.producers)) {
    arena_.initialize();
  }

  void execute(auto task) { arena_.enqueue(std::move(task)); }

  // task_group::run beats enqueue, and a group per producer beats a shared one.
  void burst(const auto& body) {
    arena_.execute([&] {
      group_sink sink;
      body(sink);
      sink.group.wait();
    });
  }

  std::uint64_t fork_root(auto task) { return arena_.execute(task); }

  template <class Left, class Right>
  static std::pair<std::uint64_t, std::uint64_t> fork_join(Left left, Right right) {
    std::pair<std::uint64_t, std::uint64_t> results;
    tbb::parallel_invoke([&] { results.first = left(); }, [&] { results.second = right(); });
    return results;
  }

 private:
  tbb::global_control limit_;
  tbb::task_arena arena_;
};

const bool added = add_pool<onetbb_adapter>("onetbb");

}  // namespace
}  // namespace bench

#include <chrono>
#include <functional>
#include <skua/skua.hpp>
#include <span>
#include <utility>
#include <vector>

#include "workloads/all.hpp"

namespace bench {
namespace {

skua::pool_options options_for(const pool_shape& shape) {
  skua::pool_options options{.threads = shape.workers};
  if (shape.capacity) {
    options.capacity = *shape.capacity;
  }
  if (shape.lazy) {
    options.min_threads = 0;
  }
  return options;
}

struct group_sink {
  void execute(auto task) { group.run(std::move(task)); }

  skua::task_group group;
};

template <class Visit>
skua::task<> hop_about(skua::thread_pool& pool, std::uint64_t hops, Visit visit) {
  for (std::uint64_t hop = 0; hop < hops; ++hop) {
    co_await pool.schedule();
    visit(hop);
  }
}

class skua_adapter {
 public:
  static constexpr bool blocks_at_capacity = true;
  static constexpr bool starts_threads_on_demand = true;
  static constexpr bool is_seen_by_profiler = true;

  explicit skua_adapter(const pool_shape& shape) : pool_(options_for(shape)) {}

  // Inlined, as a program's own call is. Else the task would take one more trip through the stack.
  [[gnu::always_inline]] void execute(auto task) { pool_.execute(std::move(task)); }
  auto submit(auto task) { return pool_.submit(std::move(task)); }
  void wait_idle() { pool_.wait_idle(); }

  static void run_blocking(const auto& call) {
    const skua::blocking_scope blocking;
    call();
  }

  std::uint64_t fork_root(auto task) { return submit(task).get(); }
  auto fork_join(auto left, auto right) { return skua::fork_join(pool_, left, right); }

  void for_chunks(auto /*cost*/, std::size_t count, const auto& body) {
    skua::parallel_for_chunks(pool_, std::size_t{0}, count, body);
  }

  std::uint64_t sum(std::size_t count, const auto& term) {
    return skua::parallel_reduce(pool_, std::size_t{0}, count, std::uint64_t{0}, term, std::plus());
  }

  void scan(std::span<const element> input, element* output) {
    skua::parallel_scan(pool_, input, output);
  }

  void sort(std::span<element> values) { skua::parallel_sort(pool_, values); }

  void in_group(const auto& body) {
    group_sink sink{skua::task_group(pool_)};
    body(sink);
    sink.group.wait();
  }

  auto spawn_hopping(std::uint64_t hops, auto visit) {
    return skua::spawn(pool_, hop_about(pool_, hops, visit));
  }

  void execute_with(urgency level, auto task) {
    const auto priority = level == urgency::low    ? skua::priority::low
                          : level == urgency::high ? skua::priority::high
                                                   : skua::priority::normal;
    pool_.execute(std::move(task), {.priority = priority});
  }

  std::uint64_t chain(std::size_t links, auto step) {
    auto last = submit(number_task{0});
    for (std::size_t link = 0; link < links; ++link) {
      last = std::move(last).then(step);
    }
    return last.get();
  }

  std::uint64_t gather(std::size_t inputs, auto input, auto join) {
    std::vector<skua::future<std::uint64_t>> results;
    results.reserve(inputs);
    for (std::uint64_t number = 1; number <= inputs; ++number) {
      results.push_back(submit([input, number] { return input(number); }));
    }
    return skua::when_all(std::move(results)).then(join).get();
  }

  auto submit_cancellable(auto task) { return submit(std::move(task)); }

  auto set_timer(std::chrono::microseconds delay, auto task) {
    return pool_.submit_after(delay, std::move(task));
  }

  skua::strand make_strand() { return skua::strand(pool_); }

 private:
  skua::thread_pool pool_;
};

const bool added = add_pool<skua_adapter>(skua_name);

}  // namespace
}  // namespace bench

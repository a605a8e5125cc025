// Pools with faults, to show that the benchmark's checks can fail.
#include <utility>

#include "workloads/all.hpp"

namespace bench {
namespace {

// Loses one task and runs the next twice, so that a plain count of tasks would come out right.
class faulty_adapter {
 public:
  explicit faulty_adapter(const pool_shape&) {}

  void execute(const auto& task) {
    ++submitted_;
    if (submitted_ != 1) {
      task();
    }
    if (submitted_ == 2) {
      task();
    }
  }

  static void wait_idle() {}

  static std::uint64_t fork_root(auto task) { return task(); }
  static auto fork_join(auto left, auto right) { return std::pair{left(), right()}; }
  void in_group(const auto& body) { body(*this); }

 private:
  std::uint64_t submitted_ = 0;
};

template <class Pool, class... Workloads>
bool add_with(std::string_view name) noexcept {
  add_suite<Pool, Workloads...>(add_contender(name, {}, true), suites::quick);
  return true;
}

const bool added =
    add_with<faulty_adapter, submit_1, task_size, producers, capture, latency, SKUA_BENCH_PROGRAMS>(
        "faulty");

}  // namespace
}  // namespace bench

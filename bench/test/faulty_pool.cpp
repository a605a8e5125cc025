// A pool that gives wrong results, to show that the benchmark's checks can fail.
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

 private:
  std::uint64_t submitted_ = 0;
};

const bool added = add_pool_with<faulty_adapter, submit_1>("faulty");

}  // namespace
}  // namespace bench

#include <future>
#include <memory>
#include <unsupported/Eigen/CXX11/ThreadPool>

#include "workloads/all.hpp"

namespace bench {
namespace {

class eigen_adapter {
 public:
  static constexpr bool runs_on_submitter_when_full = true;

  explicit eigen_adapter(const pool_shape& shape) : pool_(static_cast<int>(shape.workers)) {}

  [[gnu::always_inline]] void execute(auto task) { pool_.Schedule(std::move(task)); }

  // std::function needs a copyable target, and holds a raw pointer without allocating.
  auto submit(auto task) {
    using packaged_task = std::packaged_task<decltype(task())()>;
    auto packaged = std::make_unique<packaged_task>(std::move(task));
    auto result = packaged->get_future();
    pool_.Schedule([owned = packaged.release()] { (*std::unique_ptr<packaged_task>(owned))(); });
    return result;
  }

 private:
  Eigen::ThreadPool pool_;
};

const bool added = add_pool<eigen_adapter>(
    "eigen", {EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION});

}  // namespace
}  // namespace bench

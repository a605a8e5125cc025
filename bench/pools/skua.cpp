#include <skua/skua.hpp>

#include "workloads/all.hpp"

namespace bench {
namespace {

class skua_adapter {
 public:
  explicit skua_adapter(const pool_shape& shape) : pool_(shape.workers) {}

  void execute(auto task) { pool_.execute(std::move(task)); }
  auto submit(auto task) { return pool_.submit(std::move(task)); }
  void wait_idle() { pool_.wait_idle(); }

  static std::uint64_t fork_root(auto task) { return task(); }
  auto fork_join(auto left, auto right) { return skua::fork_join(pool_, left, right); }

 private:
  skua::thread_pool pool_;
};

const bool added = add_pool<skua_adapter>(skua_name);

}  // namespace
}  // namespace bench

#include "classic_pool.hpp"
#include "workloads/all.hpp"

namespace bench {
namespace {

struct classic_adapter : classic_pool {
  static constexpr bool blocks_at_capacity = true;

  explicit classic_adapter(const pool_shape& shape)
      : classic_pool(shape.workers, shape.capacity.value_or(unbounded)) {}
};

const bool added = add_pool<classic_adapter>(classic_name);

}  // namespace
}  // namespace bench

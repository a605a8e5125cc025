#include "classic_pool.hpp"
#include "workloads/all.hpp"

namespace bench {
namespace {

struct classic_adapter : classic_pool {
  explicit classic_adapter(const pool_shape& shape) : classic_pool(shape.workers) {}
};

const bool added = add_pool<classic_adapter>(classic_name);

}  // namespace
}  // namespace bench

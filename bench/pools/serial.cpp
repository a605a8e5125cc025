// The same work on the calling thread alone. It gives the scale, and is nobody's peer.
#include <cstddef>

#include "workloads/all.hpp"

namespace bench {
namespace {

struct serial_adapter {
  explicit serial_adapter(const pool_shape&) {}

  static void for_chunks(auto /*cost*/, std::size_t count, const auto& body) { body(0, count); }
};

const bool added = add_pool<serial_adapter>(serial_name);

}  // namespace
}  // namespace bench

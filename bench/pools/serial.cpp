// The same work on the calling thread alone. It gives the scale, and is nobody's peer.
#include <algorithm>
#include <atomic>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>

#include "workloads/all.hpp"

namespace bench {
namespace {

struct calling_sink {
  static void execute(const auto& task) { task(); }
};

struct serial_adapter {
  explicit serial_adapter(const pool_shape&) {}

  static void in_group(const auto& body) {
    calling_sink sink;
    body(sink);
  }

  static void burst(const auto& body) { in_group(body); }

  static std::uint64_t fork_root(auto task) { return task(); }
  static auto fork_join(auto left, auto right) {
    std::atomic_signal_fence(std::memory_order_seq_cst);  // or GCC would merge equal calls
    return std::pair{left(), right()};
  }

  static void for_chunks(auto /*cost*/, std::size_t count, const auto& body) { body(0, count); }

  static std::uint64_t sum(std::size_t count, auto term) { return sum_of_terms(term, 0, count); }

  static void scan(std::span<const element> input, element* output) {
    std::inclusive_scan(input.begin(), input.end(), output);
  }

  static void sort(std::span<element> values) { std::ranges::sort(values); }
};

const bool added = add_pool<serial_adapter>(serial_name);

}  // namespace
}  // namespace bench

#include <omp.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

// OpenMP has no sort. With libstdc++, its users have the parallel mode, which is built on it.
#if __has_include(<parallel/algorithm>)
// Clang reports libstdc++ 12's own use of std::binary_function.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <parallel/algorithm>
#include <parallel/numeric>
#pragma GCC diagnostic pop
#endif

#include "workloads/all.hpp"

namespace bench {
namespace {

// Only for use inside a parallel region.
struct task_sink {
  static void execute(auto task) {
#pragma omp task firstprivate(task)
    task();
  }
};

class openmp_adapter {
 public:
  // As by default, the caller is one of the workers.
  explicit openmp_adapter(const pool_shape& shape) : threads_(shape.workers) {
    omp_set_num_threads(static_cast<int>(threads_));
  }

  // The region's closing barrier waits for the tasks.
  static void in_group(const auto& body) {
    task_sink sink;
#pragma omp parallel
#pragma omp masked
    body(sink);
  }

  static void burst(const auto& body) { in_group(body); }

  static std::uint64_t fork_root(auto task) {
    std::uint64_t result = 0;
    in_group([&](task_sink&) { result = task(); });
    return result;
  }

  static std::pair<std::uint64_t, std::uint64_t> fork_join(auto left, auto right) {
    std::pair<std::uint64_t, std::uint64_t> results;
    task_sink::execute([&] { results.first = left(); });
    results.second = right();
#pragma omp taskwait
    return results;
  }

  static void fork_group(const auto& body) {
    task_sink sink;
    body(sink);
#pragma omp taskwait
  }

  // The static schedule, with one call of the kernel for each thread's whole share.
  void for_chunks(even_cost, std::size_t count, auto body) const {
    const std::size_t parts = threads_;
#pragma omp parallel for schedule(static) firstprivate(body)
    for (std::size_t part = 0; part < parts; ++part) {
      body(count * part / parts, count * (part + 1) / parts);
    }
  }

  static void for_chunks(rising_cost, std::size_t count, auto body) {
#pragma omp parallel for schedule(guided) firstprivate(body)
    for (std::size_t i = 0; i < count; ++i) {
      body(i, i + 1);
    }
  }

  static std::uint64_t sum(std::size_t count, auto term) {
    std::uint64_t total = 0;
#pragma omp parallel for schedule(static) firstprivate(term) reduction(+ : total)
    for (std::size_t i = 0; i < count; ++i) {
      total += term(i);
    }
    return total;
  }

#if __has_include(<parallel/algorithm>)
  static void scan(std::span<const element> input, element* output) {
    __gnu_parallel::partial_sum(input.begin(), input.end(), output);
  }

  static void sort(std::span<element> values) {
    __gnu_parallel::sort(values.begin(), values.end());
  }
#endif

 private:
  std::size_t threads_;
};

// The version is the standard's date. The runtime is the compiler's.
const bool added = add_pool<openmp_adapter>("openmp", {_OPENMP});

}  // namespace
}  // namespace bench

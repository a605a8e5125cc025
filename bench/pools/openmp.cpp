#include <omp.h>

#include <cstddef>

#include "workloads/all.hpp"

namespace bench {
namespace {

class openmp_adapter {
 public:
  // As by default, the caller is one of the workers.
  explicit openmp_adapter(const pool_shape& shape) : threads_(shape.workers) {
    omp_set_num_threads(static_cast<int>(threads_));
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

 private:
  std::size_t threads_;
};

const bool added = add_pool<openmp_adapter>("openmp");

}  // namespace
}  // namespace bench

#pragma once

#include <utility>
#include <vector>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"
#include "workloads/kernels.hpp"

namespace bench {

struct matrix_multiply {
  static constexpr row info{"matrix-multiply", unit::microseconds, "run", no_slower,
                            "Multiply 512 x 512 floats by quarters, down to 32 x 32"};
  static constexpr std::size_t smallest_part = 32;

  // Small whole numbers, so that every order of adding gives exactly the same product.
  static std::vector<float> random_matrix(std::size_t elements, std::uint64_t state) {
    std::vector<float> values(elements);
    for (auto& value : values) {
      state = scrambled(state);
      value = static_cast<float>(state >> 60U);
    }
    return values;
  }

  // Each quarter of the product is the sum of two products, which cannot be added at once.
  template <has_nested_groups Pool>
  static void multiply(Pool& pool, const matrix_parts& whole) {
    if (whole.size <= smallest_part) {
      multiply_add(whole);
      return;
    }
    const std::size_t half = whole.size / 2;
    const auto at = [&](std::size_t y, std::size_t x) { return (y * whole.stride + x) * half; };
    for (std::size_t term = 0; term < 2; ++term) {
      fork_each(pool, 4, [&](std::size_t quarter) {
        const std::size_t y = quarter / 2;
        const std::size_t x = quarter % 2;
        multiply(pool, {whole.left + at(y, term), whole.right + at(term, x),
                        whole.product + at(y, x), half, whole.stride});
      });
    }
  }

  template <has_nested_groups Pool>
  static measurement run(const settings& chosen) {
    const std::size_t size = chosen.is_smoke() ? 128 : 512;
    // Rows a power of two apart would all fall in the same few sets of the cache.
    const std::size_t stride = size + 16;
    const auto left = random_matrix(size * stride, 1);
    const auto right = random_matrix(size * stride, 2);
    std::vector<float> expected(size * stride);
    multiply_add({left.data(), right.data(), expected.data(), size, stride});
    std::vector<float> product(size * stride);
    const auto check = [&](std::uint64_t /*size*/) {
      std::uint64_t wrong = 0;
      for (std::size_t i = 0; i < product.size(); ++i) {
        wrong += std::exchange(product[i], 0.0F) == expected[i] ? 0U : 1U;
      }
      check_equal("number of wrong elements", wrong, 0);
    };

    Pool pool(pool_shape{.workers = chosen.workers});
    const auto root = [&]() -> std::uint64_t {
      multiply(pool, {left.data(), right.data(), product.data(), size, stride});
      return 0;
    };
    return time_program(chosen, [&] { pool.fork_root(root); }, {.after = check});
  }
};

}  // namespace bench

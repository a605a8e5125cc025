#include "workloads/kernels.hpp"

namespace bench {

[[gnu::noinline]] void add_scaled(float* sums, const float* terms, float factor, std::size_t begin,
                                  std::size_t end) {
  for (std::size_t i = begin; i < end; ++i) {
    sums[i] += factor * terms[i];
  }
}

[[gnu::noinline]] void add_scrambled(std::uint64_t* sums, std::uint64_t seed, std::size_t begin,
                                     std::size_t end) {
  for (std::size_t i = begin; i < end; ++i) {
    std::uint64_t state = seed;
    for (std::size_t step = 0; step < i; ++step) {
      state = scrambled(state);
    }
    sums[i] += state;
  }
}

[[gnu::noinline]] std::uint64_t hash_of(std::uint32_t value) {
  return scrambled(scrambled(scrambled(value)));
}

}  // namespace bench

// The work inside the loops. It is compiled once and never inlined, so that every pool runs the
// same machine code.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bench {

// Adds factor * terms[i] to sums[i], for each i in [begin, end).
void add_scaled(float* sums, const float* terms, float factor, std::size_t begin, std::size_t end);

// One step of a pseudo-random sequence. A compiler cannot merge two of them.
constexpr std::uint64_t scrambled(std::uint64_t state) {
  return (state ^ (state >> 29U)) * 0x9e3779b97f4a7c15U;
}

// Scrambles the seed i times and adds it to sums[i], for each i in [begin, end).
void add_scrambled(std::uint64_t* sums, std::uint64_t seed, std::size_t begin, std::size_t end);

std::uint64_t hash_of(std::uint32_t value);

}  // namespace bench

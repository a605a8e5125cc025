// The work inside the loops and the tasks. It is compiled once and never inlined, so that every
// pool runs the same machine code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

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

std::uint64_t scramble(std::uint64_t seed, std::uint64_t steps);

// A fixed amount of work, as a task that watched the clock would hide time that it lost. Each call
// on a thread needs the result of the one before, so a processor cannot overlap short ones.
void work_for(std::uint64_t steps);

// What work_for needs to take this long on an idle core. The first call finds that out.
std::uint64_t steps_for(std::size_t nanoseconds);

// The squares of the next row that the queens so far attack, one bit for each column.
struct board {
  std::uint32_t columns;
  std::uint32_t left;
  std::uint32_t right;

  constexpr std::uint32_t safe_squares(unsigned size) const {
    return ~(columns | left | right) & ((1U << size) - 1);
  }
  constexpr board with_queen(std::uint32_t square) const {
    return {columns | square, (left | square) << 1U, (right | square) >> 1U};
  }
};

// The ways to fill the rest of the board.
std::uint64_t count_queens(board so_far, unsigned size);

// Square parts of three matrices, whose rows are all `stride` apart.
struct matrix_parts {
  const float* left;
  const float* right;
  float* product;
  std::size_t size;
  std::size_t stride;
};

// Adds left * right to the product.
void multiply_add(const matrix_parts& parts);

// Advances the table of two texts' longest common subsequence over one block. `top` and `side` hold
// the lengths above and beside it, and get those of its last row and column. `corner` is diagonal
// to it.
void match_block(std::string_view across, std::string_view down, std::uint32_t corner,
                 std::uint32_t* top, std::uint32_t* side);

}  // namespace bench

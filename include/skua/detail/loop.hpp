#pragma once

// The one splitting mechanism behind every loop. It deals in a count of iterations and a function
// that runs a stretch of them, so a loop's body is compiled once, as a plain loop.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <skua/detail/export.hpp>
#include <skua/detail/origin.hpp>
#include <skua/detail/runner.hpp>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace skua::detail {

// What this thread learnt from the last run of one loop in the source. It affects only speed.
struct loop_history {
  double nanoseconds_each = 1e9;    // until it is measured, an iteration counts as slow
  std::uint64_t most_in_brief = 1;  // iterations that are over before a thief could be of use
  unsigned runs = 0;
  int lateness = 0;    // runs in which the thief finished last, less those in which it did not
  int head_start = 0;  // the share beyond half that the caller keeps, in 64ths
};

struct loop_body {
  void (*run)(const void* self, std::uint64_t begin, std::uint64_t end);
  const void* self;
  // The user chose the iterations as chunks, so each must be free to run beside any other.
  bool runs_singly;
};

SKUA_API void run_loop(scheduler& pool, const origin& from, std::uint64_t count,
                       const loop_body& body, loop_history& history);

SKUA_API std::size_t workers_in(const scheduler& pool) noexcept;

// Calls stretch(begin, end) on parts that cover [0, count).
template <std::invocable<std::uint64_t, std::uint64_t> Stretch>
void split(scheduler& pool, const origin& from, std::uint64_t count, const Stretch& stretch,
           bool runs_singly = false) {
  static constinit thread_local loop_history history;
  const auto run = [](const void* self, std::uint64_t begin, std::uint64_t end) {
    (*static_cast<const Stretch*>(self))(begin, end);
  };
  if (count != 0) {
    run_loop(pool, from, count, {run, &stretch, runs_singly}, history);
  }
}

// [0, count) in blocks of one size, of which the last may be short.
struct blocks {
  std::uint64_t count;
  std::uint64_t size;
  bool run_singly = false;

  // Depends on the count alone, so that a reduction groups its terms the same way on any pool.
  static blocks fixed_for(std::uint64_t count) {
    constexpr std::uint64_t fewest = 16;
    constexpr std::uint64_t most = 512;
    const auto root = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(count)));
    return {count, std::max<std::uint64_t>(1, count / std::clamp(root / 2, fewest, most))};
  }

  [[nodiscard]] std::uint64_t number() const { return count == 0 ? 0 : ((count - 1) / size) + 1; }

  // Calls act(block, begin, end) for each block in [first, last), on this thread.
  template <std::invocable<std::uint64_t, std::uint64_t, std::uint64_t> Act>
  void walk(std::uint64_t first, std::uint64_t last, const Act& act) const {
    for (std::uint64_t block = first; block != last; ++block) {
      const std::uint64_t begin = block * size;
      act(block, begin, begin + (std::min)(size, count - begin));
    }
  }

  // The same for every block, in parallel.
  template <std::invocable<std::uint64_t, std::uint64_t, std::uint64_t> Act>
  void for_each(scheduler& pool, const origin& from, const Act& act) const {
    const auto stretch = [&](std::uint64_t first, std::uint64_t last) { walk(first, last, act); };
    split(pool, from, number(), stretch, run_singly);
  }
};

template <class T>
concept integer = std::integral<T> && !std::same_as<T, bool>;

// [first, last), whose ends may differ in type, as in (0, v.size()).
template <integer Index>
struct index_range {
  using offset = std::make_unsigned_t<Index>;

  template <integer First, integer Last>
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8_t index is a number
  index_range(First from, Last to) : first(static_cast<Index>(from)) {
    if constexpr (std::is_unsigned_v<Index> && std::is_signed_v<First>) {
      if (from < 0) {
        throw std::invalid_argument(
            "skua: a loop's first index is negative, and its last unsigned");
      }
    }
    if constexpr (std::is_unsigned_v<Index> && std::is_signed_v<Last>) {
      to = std::max<Last>(to, 0);
    }
    // NOLINTNEXTLINE(bugprone-signed-char-misuse)
    if (const auto last = static_cast<Index>(to); first < last) {
      const auto length =
          static_cast<offset>(static_cast<offset>(last) - static_cast<offset>(first));
      count = static_cast<std::uint64_t>(length);
      if (count != length) {
        throw std::invalid_argument("skua: a loop has 2^64 iterations or more");
      }
    }
  }

  Index operator[](std::uint64_t position) const {
    return static_cast<Index>(static_cast<offset>(first) + static_cast<offset>(position));
  }

  Index first;
  std::uint64_t count = 0;
};

// A copy in a local variable cannot alias what the loop writes, so its captures stay in registers.
template <class F, class... Args>
using local_copy =
    std::conditional_t<std::is_trivially_copy_constructible_v<F> &&
                           std::invocable<const F&, Args...> &&
                           sizeof(std::conditional_t<std::is_function_v<F>, char, F>) <= 64,
                       const F, F&>;

template <class Combine, class T>
concept addition_of = std::same_as<std::remove_cvref_t<Combine>, std::plus<>> ||
                      std::same_as<std::remove_cvref_t<Combine>, std::plus<T>>;

// The combination of term(begin) to term(end - 1), of which there is at least one.
template <class T, class Index, class Term, class Combine>
T fold(Index begin, Index end, Term& shared_term, Combine& combine) {
  local_copy<Term, Index> term = shared_term;
  auto total = static_cast<T>(std::invoke(term, Index{begin}));
  while (++begin < end) {
    total = static_cast<T>(
        std::invoke(combine, std::move(total), static_cast<T>(std::invoke(term, Index{begin}))));
  }
  return total;
}

}  // namespace skua::detail

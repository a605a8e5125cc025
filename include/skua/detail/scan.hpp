#pragma once

// A scan in blocks. A block whose carry is already known is scanned at once. Any other is only
// added up, and scanned in a second pass. A carry is always the last carry combined with the last
// block's total, so the result does not depend on which blocks went which way.

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstdint>
#include <functional>
#include <iterator>
#include <optional>
#include <skua/detail/loop.hpp>
#include <skua/detail/prefix_sum.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace skua::detail {

template <class Iterator, class T>
concept array_of =
    std::contiguous_iterator<Iterator> &&
    std::same_as<const std::remove_reference_t<std::iter_reference_t<Iterator>>, const T>;

template <class T, std::random_access_iterator Input, std::random_access_iterator Output,
          class Combine>
class scanner {
 public:
  scanner(Input input, Output output, std::uint64_t count, Combine& combine)
      : input_(input),
        output_(output),
        combine_(combine),
        parts_(blocks::fixed_for(count)),
        carries_(parts_.number() + 1) {}

  void run(scheduler& pool, const origin& from) {
    if (parts_.count == 0) {
      return;
    }
    // Adding such a block up takes nearly as long as scanning it, so two passes need more threads.
    if (adds_arrays && workers_in(pool) <= 2) {
      split(pool, from, 1,
            [this](std::uint64_t /*first*/, std::uint64_t /*last*/) { run_alone(); });
      return;
    }
    const visit inside(pool);  // so a shutdown cannot refuse the second pass alone
    parts_.for_each(pool, from,
                    [this](std::uint64_t block, std::uint64_t begin, std::uint64_t end) {
                      if (block == scanned_.load(std::memory_order_acquire)) {
                        carries_[block + 1].emplace(scan<true>(block, begin, end));
                        scanned_.store(block + 1, std::memory_order_release);
                      } else {
                        carries_[block + 1].emplace(total_of(begin, end));
                      }
                    });

    // The first block is always scanned, so each of the rest has a carry.
    const std::uint64_t done = scanned_.load(std::memory_order_relaxed);
    for (std::uint64_t block = done; block + 1 < parts_.number(); ++block) {
      carries_[block + 1] = add(*carries_[block], std::move(*carries_[block + 1]));
    }
    const std::uint64_t offset = (std::min)(done * parts_.size, parts_.count);
    blocks{parts_.count - offset, parts_.size}.for_each(
        pool, from, [&](std::uint64_t block, std::uint64_t begin, std::uint64_t end) {
          scan<false>(done + block, offset + begin, offset + end);
        });
  }

 private:
  static constexpr bool adds_arrays =
      vector_lane<T> && array_of<Input, T> && array_of<Output, T> && addition_of<Combine, T>;

  template <class Iterator>
  static Iterator at(Iterator first, std::uint64_t position) {
    return first + static_cast<std::iter_difference_t<Iterator>>(position);
  }

  // NOLINTNEXTLINE(performance-unnecessary-value-param): `combine` may take them by value
  [[nodiscard]] T add(T left, T right) const {
    return static_cast<T>(std::invoke(combine_, std::move(left), std::move(right)));
  }

  void run_alone() {
    parts_.walk(0, parts_.number(),
                [this](std::uint64_t block, std::uint64_t begin, std::uint64_t end) {
                  carries_[block + 1].emplace(scan<true>(block, begin, end));
                });
  }

  [[nodiscard]] T total_of(std::uint64_t begin, std::uint64_t end) const {
    if constexpr (adds_arrays && std::floating_point<T>) {
      return prefix_sum<false, T>(&*at(input_, begin), nullptr, end - begin, T{});
    } else {
      const auto term = [items = input_](std::uint64_t i) -> T { return *at(items, i); };
      return fold<T>(begin, end, term, combine_);
    }
  }

  // Returns the next block's carry, if that is wanted.
  template <bool WantsCarry>
    requires adds_arrays
  T scan(std::uint64_t block, std::uint64_t begin, std::uint64_t end) const {
    const T carry = block == 0 ? nothing_to_add<T> : *carries_[block];
    return add(carry,
               prefix_sum<true>(&*at(input_, begin), &*at(output_, begin), end - begin, carry));
  }

  template <bool WantsCarry>
    requires(!adds_arrays)
  T scan(std::uint64_t block, std::uint64_t begin, std::uint64_t end) const {
    // Integers come out the same however they are grouped, so they need no total of their own.
    constexpr bool keeps_total = WantsCarry && !std::is_integral_v<T>;
    Input item = at(input_, begin);
    Output next = at(output_, begin);
    T total = *item;
    T running = block == 0 ? total : add(*carries_[block], total);
    *next = running;
    for (const Input last = at(input_, end); ++item != last;) {
      T term = *item;
      if constexpr (keeps_total) {
        total = add(std::move(total), term);
      }
      running = add(std::move(running), std::move(term));
      *++next = running;
    }
    return keeps_total && block != 0 ? add(*carries_[block], std::move(total)) : running;
  }

  Input input_;
  Output output_;
  Combine& combine_;
  blocks parts_;
  std::vector<std::optional<T>> carries_;  // by block; at first, the total of the block before
  alignas(cache_line) std::atomic<std::uint64_t> scanned_{0};
};

}  // namespace skua::detail

#pragma once

// A list that can be read with no lock while one writer at a time appends to it. It keeps the
// arrays that it outgrew until prune(), which must have the list to itself.

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <span>
#include <vector>

namespace skua::detail {

struct seat;

class seat_list {
 public:
  [[nodiscard]] std::span<seat* const> get() const noexcept {
    // Both acquire, with append(). The size comes first, as every later array is long enough.
    const std::size_t size = size_.load(std::memory_order_acquire);
    return {newest_.load(std::memory_order_acquire), size};
  }

  // After this, the next append() cannot throw.
  void make_room() {
    const auto seats = get();
    if (arrays_.empty() || seats.size() == arrays_.back().size()) {
      std::ranges::copy(seats, arrays_.emplace_back((2 * seats.size()) + 8).begin());
      newest_.store(arrays_.back().data(), std::memory_order_release);
    }
  }

  void append(seat& added) {
    make_room();
    const std::size_t size = get().size();
    arrays_.back()[size] = &added;
    size_.store(size + 1, std::memory_order_release);
  }

  template <std::predicate<seat*> Unwanted>
  void prune(Unwanted unwanted) noexcept {
    if (!arrays_.empty()) {
      arrays_.erase(arrays_.begin(), arrays_.end() - 1);
      const auto seats = std::span(arrays_.back()).first(get().size());
      size_.store(seats.size() - std::ranges::remove_if(seats, unwanted).size(),
                  std::memory_order_relaxed);
    }
  }

 private:
  std::atomic<std::size_t> size_{0};
  std::atomic<seat* const*> newest_{nullptr};
  std::vector<std::vector<seat*>> arrays_;
};

}  // namespace skua::detail

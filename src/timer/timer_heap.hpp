#pragma once

// Armed timers, earliest first, and in the order of arming where times are equal. Each timer knows
// its position, so that cancelling one frees its memory at once.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <skua/detail/timer.hpp>
#include <skua/duration.hpp>
#include <span>
#include <utility>
#include <vector>

#include "platform/cpu_hints.hpp"

namespace skua::detail {

class timer_heap {
 public:
  struct entry {
    deadline due;
    std::uint64_t serial;
    timer* alarm;

    bool operator<(const entry& other) const noexcept {
      return due < other.due || (due == other.due && serial < other.serial);
    }
  };
  [[nodiscard]] bool empty() const noexcept { return entries_.empty(); }
  [[nodiscard]] deadline earliest() const noexcept { return empty() ? never : entries_[0].due; }

  void push(timer& alarm, deadline due) { insert({due, next_serial_++, &alarm}); }

  entry pop() noexcept {
    const entry first = entries_[0];
    remove(*first.alarm);
    return first;
  }

  void bring_forward(timer& alarm, deadline due) noexcept {
    settle(alarm.position, {due, next_serial_++, &alarm});
  }

  // Undoes pop().
  void put_back(const entry& popped) noexcept { insert(popped); }

  void remove(timer& alarm) noexcept {
    // Shrinking first leaves room for put_back(). It does nothing if memory is short.
    if (entries_.capacity() > kept_capacity && entries_.size() < entries_.capacity() / 8) {
      entries_.shrink_to_fit();
    }
    const std::size_t hole = std::exchange(alarm.position, timer::unarmed);
    const entry last = entries_.back();
    entries_.pop_back();
    if (hole < entries_.size()) {
      settle(hole, last);
    }
  }

 private:
  // Four children make the heap shallow, and they lie side by side.
  static constexpr std::size_t fan_out = 4;
  static constexpr std::size_t kept_capacity = 16384;

  void insert(const entry& added) {
    entries_.push_back(added);
    settle(entries_.size() - 1, added);
  }

  std::size_t put(std::size_t position, const entry& moved) noexcept {
    entries_[position] = moved;
    return std::exchange(moved.alarm->position, position);
  }

  // Moves the hole up or down to where the entry belongs.
  void settle(std::size_t hole, entry placed) noexcept {
    while (hole > 0 && placed < entries_[(hole - 1) / fan_out]) {
      hole = put(hole, entries_[(hole - 1) / fan_out]);
    }
    for (std::size_t first = 0; (first = (hole * fan_out) + 1) < entries_.size();) {
      const auto children =
          std::span(entries_).subspan(first, std::min(fan_out, entries_.size() - first));
      for (const entry& child : children) {
        platform::prefetch_to_write(child.alarm);  // one of them is about to move
      }
      const entry& least = *std::ranges::min_element(children, std::less{});
      if (placed < least) {
        break;
      }
      hole = put(hole, least);
    }
    put(hole, placed);
  }

  std::vector<entry> entries_;
  std::uint64_t next_serial_ = 0;
};

}  // namespace skua::detail

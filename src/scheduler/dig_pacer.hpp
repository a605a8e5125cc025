#pragma once

// A dig takes a heavy fence, which interrupts every busy core. A thread that runs one brief loop
// after another always seems to have private work, and would draw digs without end. So digs that
// follow each other closely, and yield little, grow further apart while that goes on.

#include <algorithm>
#include <chrono>
#include <concepts>
#include <skua/duration.hpp>
#include <utility>

#include "platform/cpu_hints.hpp"

namespace skua::detail {

class dig_pacer {
 public:
  explicit dig_pacer(std::chrono::nanoseconds spin) noexcept
      : glance_period_(std::min(spin, longest_glance_period)) {}

  // True if the searcher may dig now. A pause ends early once the pool has gone quiet, so it does
  // not keep an idle worker from sleeping.
  template <std::predicate SeesWork>
  bool allow(SeesWork sees_work) noexcept {
    const deadline now = clock::now();
    if (now < next_dig_ && glance_period_.count() != 0) {
      if (now < next_glance_) {
        return false;
      }
      next_glance_ = now + glance_period_;
      for (int i = 0; i < looks_per_glance; ++i) {
        if (sees_work()) {
          return false;
        }
        platform::relax_cpu();
      }
    }
    const bool is_close = now - next_dig_ < longest_pause;
    pause_ = is_close ? std::clamp(2 * pause_, shortest_pause, longest_pause) : shortest_pause;
    next_dig_ = now + pause_;
    return true;
  }

  void reset() noexcept { next_dig_ = {}; }
  void found_work() noexcept { found_at_ = clock::now(); }

  void search_starts() noexcept {
    if (found_at_ != never && clock::now() - std::exchange(found_at_, never) > worthwhile_yield) {
      reset();
    }
  }

 private:
  using nanoseconds = std::chrono::nanoseconds;

  static constexpr nanoseconds shortest_pause{8'000};
  static constexpr nanoseconds longest_pause{500'000};
  // A dig that leads to this much work has paid for itself.
  static constexpr nanoseconds worthwhile_yield{20'000};
  static constexpr nanoseconds longest_glance_period{25'000};
  // Brief loops show their work about half of the time.
  static constexpr int looks_per_glance = 12;

  nanoseconds glance_period_;
  nanoseconds pause_{};
  deadline next_dig_{};
  deadline next_glance_{};
  deadline found_at_ = never;
};

}  // namespace skua::detail

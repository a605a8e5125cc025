#pragma once

// The accumulators of a recording. All times are nanoseconds, and any thread may read any of them.

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <skua/duration.hpp>

#include "platform/accounting.hpp"
#include "profile/json.hpp"

namespace skua::detail::profile {

inline std::uint64_t now() noexcept {
  return static_cast<std::uint64_t>(
      std::chrono::nanoseconds(clock::now().time_since_epoch()).count());
}

constexpr std::uint64_t between(std::uint64_t from, std::uint64_t to) noexcept {
  return to > from ? to - from : 0;
}

// A value that orders nothing else.
template <class T>
class relaxed {
 public:
  constexpr relaxed() noexcept = default;
  constexpr explicit relaxed(T first) noexcept : value_(first) {}

  [[nodiscard]] T get() const noexcept { return value_.load(std::memory_order_relaxed); }
  void set(T value) noexcept { value_.store(value, std::memory_order_relaxed); }
  void subtract(T amount) noexcept { value_.fetch_sub(amount, std::memory_order_relaxed); }

  void add(T amount) noexcept {
    if (amount != 0) {
      value_.fetch_add(amount, std::memory_order_relaxed);
    }
  }

  // True if it was lower.
  bool raise_to(T value) noexcept {
    T seen = get();
    while (seen < value && !value_.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
    }
    return seen < value;
  }

 private:
  std::atomic<T> value_{};
};

using total = relaxed<std::uint64_t>;

// One thread starts and stops it. It is one word, so that a reader needs no lock: the lowest bit
// says that it runs, and the rest is then the total less the moment of the start.
class stopwatch {
 public:
  void start(std::uint64_t at) noexcept { word_.set(word_.get() + 1 - (2 * at)); }
  void stop(std::uint64_t at) noexcept { word_.set(word_.get() - 1 + (2 * at)); }

  // It never goes back, though the owner may read the clock well before it calls stop().
  [[nodiscard]] std::uint64_t read() const noexcept {
    const std::uint64_t word = word_.get();
    latest_reading_.raise_to((word % 2 == 0 ? word : word + (2 * now())) / 2);
    return latest_reading_.get();
  }

 private:
  total word_;
  mutable total latest_reading_;
};

class distribution {
 public:
  // The time stands for `weight` like it. True if it is the longest so far. A part of the times
  // that is known exactly is left out of the sum here, and given to write().
  bool add(std::uint64_t time, std::uint64_t weight, std::uint64_t exact_part = 0) noexcept;
  void write(json& out, std::uint64_t exact_parts = 0) const;

  [[nodiscard]] std::uint64_t estimated_sum() const noexcept { return sum_.get(); }

 private:
  // Four to each doubling, up to about ten hours.
  static constexpr std::size_t bucket_count = 176;

  total sum_;
  total longest_;
  std::array<total, bucket_count> buckets_;
};

// Divides stretches of a thread's time into on a CPU, waiting for one and asleep.
class time_split {
 public:
  // The two readings were taken just outside the stretch.
  void add(std::uint64_t stretch, const platform::thread_usage& before,
           const platform::thread_usage& after) noexcept;
  // The stretches left out this much known sleep for each unit of their own time.
  void write(json& out, double known_sleep = 0) const;

  [[nodiscard]] std::uint64_t on_cpu() const noexcept { return on_cpu_.get(); }
  // Without the time that the OS could not tell from sleep.
  [[nodiscard]] std::uint64_t waiting_for_cpu() const noexcept { return waiting_for_cpu_.get(); }

 private:
  total on_cpu_;
  total waiting_for_cpu_;
  total asleep_;
  total unexplained_;
};

// Chooses which of a run of like events are timed.
namespace sampling {

// Timing one costs well under 1% of this.
inline constexpr std::uint64_t spacing = 256'000;
inline constexpr std::uint64_t longest_period = 512;

// One in how many to time, if each takes this long.
constexpr std::uint32_t period_for(std::uint64_t typical) noexcept {
  return static_cast<std::uint32_t>(typical <= spacing / longest_period ? longest_period
                                    : typical < spacing                 ? spacing / typical
                                                                        : 1);
}

// How many to skip. It is random, so that it cannot fall in step with a pattern in the program.
std::uint32_t gap_for(std::uint32_t period) noexcept;

}  // namespace sampling
}  // namespace skua::detail::profile

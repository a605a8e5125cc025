#pragma once

// Ways for a test to order events that skua cannot see.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace skua::test {

/// Longer than any test's time limit: a wait of this length ends only because it was woken.
inline constexpr std::chrono::hours never{24};

/// Time given to something that must not happen. A slow machine can only make such a check pass.
inline constexpr std::chrono::milliseconds moment{5};

/// Stands in for std::latch, which can miss a wake-up in libstdc++ 12 (GCC bug 104928).
/// Counting down an open latch does nothing.
class latch {
 public:
  explicit latch(std::size_t count = 1) : count_(count) {}

  void count_down() {
    const std::scoped_lock lock(mutex_);
    count_ -= std::min<std::size_t>(count_, 1);
    if (count_ == 0) {
      opened_.notify_all();
    }
  }

  void wait() {
    std::unique_lock lock(mutex_);
    opened_.wait(lock, [this] { return count_ == 0; });
  }

  void arrive_and_wait() {
    count_down();
    wait();
  }

  [[nodiscard]] bool is_open() {
    const std::scoped_lock lock(mutex_);
    return count_ == 0;
  }

 private:
  std::mutex mutex_;
  std::condition_variable opened_;
  std::size_t count_;
};

/// MinGW's sleep_for rounds down to milliseconds.
inline void sleep_at_least(std::chrono::nanoseconds length) {
  const auto end = std::chrono::steady_clock::now() + length;
  while (std::chrono::steady_clock::now() < end) {
    std::this_thread::sleep_for(length);
  }
}

#ifdef SKUA_TEST_WINDOWS
inline constexpr std::chrono::milliseconds polling_gap{1};  // any less would be a busy loop
#else
inline constexpr std::chrono::microseconds polling_gap{200};
#endif

/// Polls for a state that nothing signals. False if it is not reached in 20 seconds.
[[nodiscard]] inline bool eventually(const std::function<bool()>& reached) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  while (!reached()) {
    if (std::chrono::steady_clock::now() > deadline) {
      return false;
    }
    std::this_thread::sleep_for(polling_gap);
  }
  return true;
}

/// A delay too short for a sleep, with which a test sweeps one event across another.
inline void spin_for(std::chrono::nanoseconds delay) {
  const auto end = std::chrono::steady_clock::now() + delay;
  while (std::chrono::steady_clock::now() < end) {
  }
}

/// Starts `body(index)` on `count` outside threads, which the result joins.
[[nodiscard]] inline std::vector<std::jthread> start_threads(
    std::size_t count, const std::function<void(std::size_t)>& body) {
  std::vector<std::jthread> threads(count);
  for (std::size_t index = 0; index < count; ++index) {
    threads[index] = std::jthread(body, index);
  }
  return threads;
}

inline void run_on_threads(std::size_t count, const std::function<void(std::size_t)>& body) {
  start_threads(count, body).clear();
}

/// Records the most threads that were inside `during` at once.
class overlap_meter {
 public:
  void during(const std::function<void()>& body) {
    const std::size_t inside = ++inside_;
    std::size_t peak = peak_;
    while (inside > peak && !peak_.compare_exchange_weak(peak, inside)) {
    }
    body();
    --inside_;
  }

  [[nodiscard]] std::size_t peak() const { return peak_; }

 private:
  std::atomic<std::size_t> inside_{0};
  std::atomic<std::size_t> peak_{0};
};

}  // namespace skua::test

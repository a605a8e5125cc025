#pragma once

// Hiring and retiring, with the atomics and the mutex of scheduler/crew.cpp. A thread that is not
// hired waits at its post.

#include <algorithm>
#include <array>
#include <mutex>

#include "model_sync.hpp"

namespace skua::model {

inline constexpr unsigned most_workers = 3;

struct crew_limits {
  int places;
  int kept;
  int spares;
};

class model_crew {
 public:
  explicit model_crew(crew_limits limits) : limits_(limits) {
    for (int i = 0; i < limits.kept; ++i) {
      start_thread();
    }
  }

  [[nodiscard]] bool can_hire() const {
    const int stand_ins = std::min(blocked_.load(), limits_.spares);
    return starting_.load() == 0 && alive_.load() < limits_.places + stand_ins;
  }

  void hire() {
    if (can_hire()) {
      const std::lock_guard lock(mutex_);
      if (can_hire()) {
        start_thread();
      }
    }
  }

  // False if the execution ended first.
  bool await_hiring(unsigned thread) {
    posts_.at(thread).hired.acquire_until(timeout::never);
    return !is_over();
  }

  void has_started() {
    const std::lock_guard lock(mutex_);
    starting_.fetch_add(-1);
  }

  void blocks() { blocked_.fetch_add(1); }
  void unblocks() { blocked_.fetch_add(-1); }

  template <class Unpark>
  bool retire(unsigned thread, Unpark unpark) {
    const std::lock_guard lock(mutex_);
    if (alive_.load() <= limits_.kept || !unpark()) {
      return false;
    }
    posts_.at(thread).has_thread = false;
    alive_.fetch_add(-1);
    return true;
  }

  // The threads that there are, or that the limits allow if that is more.
  [[nodiscard]] int available() const {
    return std::max(alive_.peek(), limits_.places + std::min(blocked_.peek(), limits_.spares));
  }

 private:
  struct post {
    bool has_thread = false;
    semaphore hired;
  };

  void start_thread() {
    auto* free = std::ranges::find(posts_, false, &post::has_thread);
    expect(free != posts_.end(), "no thread starts beyond the limits");
    free->has_thread = true;
    free->hired.release();
    starting_.fetch_add(1);
    alive_.fetch_add(1);
  }

  const crew_limits limits_;
  atomic<int> alive_;
  atomic<int> starting_;
  atomic<int> blocked_;
  mutex mutex_;
  std::array<post, most_workers> posts_;
};

}  // namespace skua::model

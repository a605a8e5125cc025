#pragma once

// The shipped headcount, with fibers for threads. A thread that is not hired waits at its post.

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>

#include "shipped.hpp"

namespace skua::model {

inline constexpr unsigned most_workers = 3;

struct crew_limits {
  int places;
  int kept;
  int spares;
};

class model_crew : public detail::headcount<model_crew, model_sync, mutex> {
 public:
  explicit model_crew(crew_limits limits)
      : headcount(static_cast<std::size_t>(limits.spares)), limits_(limits) {
    resize(limits.places, limits.kept);
  }

  // Returns the change in size.
  int resize(int places, int kept) {
    limits_ = {std::max(limits_.places, places), std::min(limits_.kept, kept), limits_.spares};
    return set_size(static_cast<std::size_t>(places), static_cast<std::size_t>(kept));
  }

  // False if the execution ended first.
  bool await_hiring(unsigned thread) {
    posts_.at(thread).hired.acquire_until(timeout::never);
    return !is_over();
  }

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): it wraps that one
  void blocks() {
    ++times_blocked_;
    headcount::blocks();
  }

  template <class Unpark>
  bool retire(unsigned thread, Unpark unpark) {
    return try_retire(posts_.at(thread), unpark);
  }

  // The threads that there are, or that the limits allow if that is more.
  [[nodiscard]] int available() const {
    const auto stand_ins = std::min(blocked_.peek(), most_spares_);
    return std::max(threads(), static_cast<int>(target_.peek() + stand_ins));
  }

  [[nodiscard]] int threads() const {
    return static_cast<int>(std::ranges::count(posts_, true, &post::has_thread));
  }

  std::function<void()> poke_all = [] {};
  plain seats_taken;  // as stats() reads them

 private:
  friend headcount;

  struct post {
    bool has_thread = false;
    semaphore hired;
  };

  // No thread fails to start here, so the pool needs no flags. lifecycle_model.cpp has them.
  struct flagless_pool {
    static void set(detail::pool_flag /*flag*/) {}
    static void clear(detail::pool_flag /*flag*/) {}
    static bool try_going_threadless(post& /*own*/) { return true; }
  };

  static flagless_pool pool() { return {}; }
  static void end() {}

  void start_thread() {
    expect(threads() < limits_.places + std::min(times_blocked_, limits_.spares),
           "no thread starts beyond the limits");
    post& free = *std::ranges::find(posts_, false, &post::has_thread);
    free.has_thread = true;
    seats_taken.write(threads());
    free.hired.release();
  }

  void let_go(post& own) {
    expect(threads() > limits_.kept, "the threads that are kept stay");
    own.has_thread = false;
    seats_taken.write(threads());
  }

  crew_limits limits_;  // the loosest that there have been
  std::array<post, most_workers> posts_;
  int times_blocked_ = 0;
};

}  // namespace skua::model

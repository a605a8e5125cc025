#pragma once

// The shipped headcount, with fibers for threads. A thread that is not hired waits at its post.

#include <algorithm>
#include <array>
#include <cstddef>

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
    expect(set_size(static_cast<std::size_t>(limits.places),
                    static_cast<std::size_t>(limits.kept)) == limits.places,
           "a new crew adds all its places");
  }

  // False if the execution ended first.
  bool await_hiring(unsigned thread) {
    posts_.at(thread).hired.acquire_until(timeout::never);
    return !is_over();
  }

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
    return std::max(threads(), allowed_with(static_cast<int>(blocked_.peek())));
  }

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
  static void poke_all() {}

  void start_thread() {
    expect(threads() < allowed_with(times_blocked_), "no thread starts beyond the limits");
    post& free = *std::ranges::find(posts_, false, &post::has_thread);
    free.has_thread = true;
    free.hired.release();
  }

  void let_go(post& own) {
    expect(threads() > limits_.kept, "the threads that are kept stay");
    own.has_thread = false;
  }

  [[nodiscard]] int threads() const {
    return static_cast<int>(std::ranges::count(posts_, true, &post::has_thread));
  }

  [[nodiscard]] int allowed_with(int blocked) const {
    return limits_.places + std::min(blocked, limits_.spares);
  }

  const crew_limits limits_;
  std::array<post, most_workers> posts_;
  int times_blocked_ = 0;
};

}  // namespace skua::model

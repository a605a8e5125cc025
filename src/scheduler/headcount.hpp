#pragma once

// How many threads a pool has, and when one may start or retire. It knows nothing of the OS's
// threads, and the sleep protocol decides how many may run at once.
//
// Invariants:
//  1. No thread starts beyond the target and one spare for each blocked thread, up to a limit.
//  2. No thread retires below the number that is kept, nor the last while a job is unretired.
//  3. One thread starts at a time. It asks for the next if it finds more work than it can take.
//
// The counts change under the mutex, apart from blocked_, and are read without it. can_hire() may
// thus miss a change. But the caller of each change that allows hiring then writes the sleep
// protocol's word, as the caller of hire() has just done: so either hire() sees the change, or the
// later write asks again. That is why the counts need no ordering of their own.

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <skua/detail/sync.hpp>

#include "scheduler/lifecycle.hpp"

namespace skua::detail {

// `Crew` derives from this. It has pool(), which gives the lifecycle, and these, which are called
// under the mutex:
//  - start_thread(): throws if it cannot
//  - poke_all(): makes each parked thread look at the counts again
//  - let_go(own): the seat's thread has retired
//  - end(): the pool is dismissed
template <class Crew, class Sync = native_sync, class Mutex = std::mutex>
class headcount {
 public:
  // ---- Any thread ----

  [[nodiscard]] std::size_t size() const noexcept { return read(target_); }
  [[nodiscard]] std::size_t peak() const noexcept { return read(peak_); }
  // Acquire, with set_alive(): the seats are as the count says.
  [[nodiscard]] std::size_t alive() const noexcept {
    return alive_.load(std::memory_order_acquire);
  }

  // Starts the threads that must always be there, and throws if it cannot. Returns the change in
  // size, for the sleep protocol.
  [[nodiscard]] std::int32_t set_size(std::size_t threads, std::size_t kept) {
    const std::scoped_lock lock(mutex_);
    if (dismissed()) {
      return 0;
    }
    while (alive() < kept) {
      add_thread();
    }
    const std::size_t before = size();
    const std::size_t needed = threads + read(blocked_);
    write(kept_, kept);
    write(target_, threads);
    write(excess_, std::max(alive(), needed) - needed);
    if (threads < before) {
      self().poke_all();
    }
    return static_cast<std::int32_t>(threads) - static_cast<std::int32_t>(before);
  }

  [[nodiscard]] bool can_hire() const noexcept {
    const std::size_t stand_ins = std::min(read(blocked_), most_spares_);
    return !dismissed() && read(starting_) == 0 && alive() < size() + stand_ins;
  }

  // If it fails, the pool goes on with the threads that it has.
  void hire() noexcept {
    if (!can_hire()) {
      return;
    }
    try {
      const std::scoped_lock lock(mutex_);
      if (can_hire()) {
        add_thread();
      }
    } catch (...) {
      self().pool().set(pool_flag::short_handed);
    }
  }

  // For a thread whose job is accepted. Throws if there is no thread and none can be started.
  void ensure_one_thread() {
    if (self().pool().has(pool_flag::threadless)) {
      const std::scoped_lock lock(mutex_);
      if (alive() == 0 && !dismissed()) {
        add_thread();
      }
    }
  }

  // For a pool that is shut down and idle.
  void dismiss() noexcept {
    const std::scoped_lock lock(mutex_);
    if (!dismissed()) {
      // Release, with dismissed(): a thread's stop hook sees what every task did.
      dismissed_.store(true, std::memory_order_release);
      self().poke_all();
      self().end();
    }
  }

  // ---- The crew's own threads ----

  // Call this once, after marking the thread as parked for the first time.
  void has_started() noexcept {
    const std::scoped_lock lock(mutex_);
    write(starting_, read(starting_) - 1);
  }

  void blocks() noexcept { blocked_.fetch_add(1, std::memory_order_relaxed); }
  void unblocks() noexcept { blocked_.fetch_sub(1, std::memory_order_relaxed); }

  [[nodiscard]] bool dismissed() const noexcept {
    return dismissed_.load(std::memory_order_acquire);
  }

  // Hints for when to try retiring. If there is an excess, a resize wants threads gone at once.
  [[nodiscard]] bool has_more_than_kept() const noexcept { return alive() > read(kept_); }
  [[nodiscard]] bool has_excess() const noexcept { return read(excess_) != 0; }

  // For a parked thread; `unpark` is false if it has been woken. After true, the thread must end.
  template <class Seat, std::predicate Unpark>
  bool try_retire(Seat& own, Unpark unpark) noexcept {
    const std::scoped_lock lock(mutex_);
    if (!has_more_than_kept()) {
      return false;
    }
    if ((alive() == 1 && !self().pool().try_going_threadless(own)) || !unpark()) {
      self().pool().clear(pool_flag::threadless);
      return false;
    }
    self().let_go(own);
    remove_thread();
    write(excess_, std::max<std::size_t>(read(excess_), 1) - 1);
    return true;
  }

 private:
  friend Crew;
  explicit headcount(std::size_t most_spares) noexcept : most_spares_(most_spares) {}

  using count = Sync::template atomic<std::size_t>;

  static std::size_t read(const count& from) { return from.load(std::memory_order_relaxed); }
  static void write(count& to, std::size_t value) { to.store(value, std::memory_order_relaxed); }

  Crew& self() noexcept { return static_cast<Crew&>(*this); }

  // ---- Under the mutex ----

  void add_thread() {
    self().start_thread();
    write(starting_, read(starting_) + 1);
    write(peak_, std::max(peak(), alive() + 1));
    set_alive(alive() + 1);
    self().pool().clear(pool_flag::threadless | pool_flag::short_handed);
  }

  void remove_thread() noexcept { set_alive(alive() - 1); }
  void set_alive(std::size_t threads) noexcept { alive_.store(threads, std::memory_order_release); }
  void keep_one_thread() noexcept { write(kept_, std::max<std::size_t>(read(kept_), 1)); }

  const std::size_t most_spares_;
  count target_{0};
  count kept_{0};
  count alive_{0};
  count peak_{0};
  count starting_{0};
  count excess_{0};
  count blocked_{0};
  Sync::template atomic<bool> dismissed_{false};
  Mutex mutex_;
};

}  // namespace skua::detail

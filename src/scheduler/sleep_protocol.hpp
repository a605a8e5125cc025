#pragma once

// Decides who searches, who sleeps and who is woken. It knows nothing of queues or jobs.
//
// A pool has a number of places, and a thread needs one to search or to run jobs. One word holds
// the vacant places, the searchers, the busy threads, and the backlog: a count of waiting jobs that
// may be too high and stops at `many`.
//
// Invariants:
//  1. If a job waits and its announcement is over, the backlog is not `none`, or a thread has
//     claimed it and is on its way.
//  2. If the backlog is not `none` and a place is vacant, a thread is searching. Whoever would
//     break this takes a place in the same step, and hands it to a parked thread or a new one.
//
// At `many` an announcement writes nothing and has only a light fence, so the way back to `none`
// is a recount behind a heavy fence. docs/design.md has the whole argument.

#include <atomic>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <skua/detail/sync.hpp>
#include <utility>

#include "scheduler/parking_lot.hpp"

namespace skua::detail {

enum class backlog : std::uint16_t { none, one, many, recounting };

template <class H>
concept sleep_host = requires(H& host) {
  { host.sees_work() } -> std::same_as<bool>;  // looks in every queue
  { host.can_hire() } -> std::same_as<bool>;   // a hint that hire() would start a thread
  host.hire();  // starts a thread if the limits allow; the thread begins with park()
};

template <sleep_host Host, class Semaphore, class Sync = native_sync>
class sleep_protocol {
 public:
  sleep_protocol(Host host, std::int32_t places, std::size_t most_threads)
      : host_(host),
        lot_(most_threads),
        word_(pack({.vacant = static_cast<std::int16_t>(places)})) {}

  // ---- Any thread ----

  // Call this after making one job, or many, visible to sees_work().
  void announce(backlog added) noexcept {
    Sync::light_fence();  // with work_remains()
    if (waiting() != backlog::many) [[unlikely]] {
      add_to_backlog(added);
    }
  }

  // A blocked thread takes its place back with -1, even if none is vacant.
  void add_places(std::int32_t count) noexcept {
    update([&](state& next) { next.vacant = static_cast<std::int16_t>(next.vacant + count); });
  }

  // Makes a parked thread's sleep() return false.
  void poke(std::size_t thread) noexcept { lot_.poke(thread); }

  [[nodiscard]] backlog waiting() const noexcept { return load().waiting; }
  [[nodiscard]] std::size_t searchers() const noexcept { return load().searchers; }
  [[nodiscard]] bool crowded() const noexcept { return load().vacant < 0; }

  // ---- A busy thread: one that has had a place since it last searched ----

  // True if no thread is busy now. The caller then sees all that each did while it was.
  bool start_searching() noexcept { return write(become_searcher).busy == 0; }

  // After claim_lone_job(), if the job was not found.
  bool resume_searching() noexcept {
    return write([](state& next) {
             become_searcher(next);
             next.waiting = backlog::many;
           }).busy == 0;
  }

  // Wakes one more searcher than invariant 2 asks for, unless `most_awake` threads have places or
  // half of those are searching.
  void recruit(std::size_t most_awake) noexcept {
    const auto take_spare_place = [&](state& next) {
      const bool wanted = next.waiting == backlog::many && next.vacant > 0 &&
                          next.searchers < next.busy &&
                          std::size_t{next.searchers} + next.busy < most_awake;
      take_place(next);
      return wanted;
    };
    if (try_write(take_spare_place)) {
      hand_on_place();
    }
  }

  // True if there were too few places, and this thread has given up its own.
  bool leave_if_crowded() noexcept {
    return try_write([](state& next) {
      --next.busy;
      return next.vacant++ < 0;
    });
  }

  // ---- A searcher ----

  // Ends the search if the backlog is `one`. The caller must then look for the job. Claiming first
  // and looking second is what keeps it from paying for an older job with a newer one's count.
  bool claim_lone_job() noexcept {
    return try_write([](state& next) {
      become_busy(next);
      return std::exchange(next.waiting, backlog::none) == backlog::one;
    });
  }

  // After finding a job in any other way.
  void stop_searching() noexcept { update(become_busy); }

  // False if the backlog was `none`, or has been proved so.
  bool work_remains() noexcept {
    if (waiting() == backlog::none) {
      return false;
    }
    if (host_.sees_work()) {
      return true;
    }
    // One recount at a time, or every spinner would interrupt every core when the work runs out.
    const auto start_recount = [](state& next) {
      const backlog before = std::exchange(next.waiting, backlog::recounting);
      return before == backlog::one || before == backlog::many;
    };
    if (!try_write(start_recount)) {
      return waiting() != backlog::none;
    }
    // With announce(): either we see the job, or its announcer sees that the backlog is no longer
    // `many` and spoils the recount.
    Sync::heavy_fence();
    const bool seen = host_.sees_work();
    return write([&](state& next) {
             const bool clean = !seen && next.waiting == backlog::recounting;
             next.waiting = clean ? backlog::none : backlog::many;
           }).waiting != backlog::none;
  }

  // ---- Parking ----

  // A searcher gives up its place; any other caller has none. The thread may be woken at once. A
  // new thread that has kept the host from hiring stops doing so, parked, and then calls
  // add_places(0).
  void park(std::size_t thread, bool searching) noexcept {
    lot_.enter(thread);
    update([&](state& next) {
      if (searching) {
        give_up_place(next);
      }
    });
  }

  // True if the thread was handed a place and is now a searcher. Otherwise it is still parked.
  template <class Deadline>
  bool sleep(std::size_t thread, Deadline limit) noexcept {
    return lot_.sleep(thread, limit);
  }

  // False if it is too late, as the thread has been handed a place. After true, the thread must
  // call park() again, or add_places(0) once it no longer keeps the host from hiring.
  bool unpark(std::size_t thread) noexcept { return lot_.leave(thread); }

 private:
  struct state {
    std::int16_t vacant = 0;
    std::uint16_t searchers = 0;
    std::uint16_t busy = 0;
    backlog waiting = backlog::none;
  };

  static std::uint64_t pack(state value) { return std::bit_cast<std::uint64_t>(value); }

  [[nodiscard]] state load() const noexcept {
    return std::bit_cast<state>(word_.load(std::memory_order_relaxed));
  }

  static void become_busy(state& next) {
    --next.searchers;
    ++next.busy;
  }

  static void become_searcher(state& next) {
    --next.busy;
    ++next.searchers;
  }

  static void take_place(state& next) {
    --next.vacant;
    ++next.searchers;
  }

  static void give_up_place(state& next) {
    --next.searchers;
    ++next.vacant;
  }

  // Keeps invariant 2. True if a place was taken, which the caller must hand on.
  static bool take_place_if_needed(state& next) {
    if (next.waiting == backlog::none || next.searchers != 0 || next.vacant <= 0) {
      return false;
    }
    take_place(next);
    return true;
  }

  // Every change acquires and releases: it carries a job from its announcer to its claimer, and a
  // parked thread's mark to whoever hands out a place.
  template <std::predicate<state&> Change>
  bool try_write(Change change) noexcept {
    std::uint64_t seen = word_.load(std::memory_order_relaxed);
    for (;;) {
      auto next = std::bit_cast<state>(seen);
      if (!change(next)) {
        return false;
      }
      if (word_.compare_exchange_weak(seen, pack(next), std::memory_order_acq_rel,
                                      std::memory_order_relaxed)) {
        return true;
      }
    }
  }

  template <std::invocable<state&> Change>
  state write(Change change) noexcept {
    state written{};
    try_write([&](state& next) {
      change(next);
      written = next;
      return true;
    });
    return written;
  }

  template <std::invocable<state&> Change>
  bool write_and_take_place(Change change) noexcept {
    bool taken = false;
    write([&](state& next) {
      change(next);
      taken = take_place_if_needed(next);
    });
    return taken;
  }

  template <std::invocable<state&> Change>
  void update(Change change) noexcept {
    if (write_and_take_place(change)) {
      hand_on_place();
    }
  }

  [[gnu::noinline]] void add_to_backlog(backlog added) noexcept {
    update(
        [&](state& next) { next.waiting = next.waiting == backlog::none ? added : backlog::many; });
  }

  // Until the place is handed on, the caller counts as the searcher.
  [[gnu::noinline]] void hand_on_place() noexcept {
    bool have_place = true;
    while (have_place && !lot_.wake_one()) {
      if (host_.can_hire() && !work_remains()) {
        have_place = write_and_take_place(give_up_place);  // no thread starts on a stale count
      } else {
        // This breaks invariant 2, and the next thread to park mends it.
        write(give_up_place);
        host_.hire();
        have_place = !lot_.empty() && write_and_take_place([](state&) {});
      }
    }
  }

  Host host_;
  parking_lot<Semaphore, Sync> lot_;
  alignas(cache_line) Sync::template atomic<std::uint64_t> word_;
};

}  // namespace skua::detail

// A worker that has run out of jobs, until it finds one or may sleep.

#include <algorithm>
#include <chrono>

#include "scheduler/scheduler.hpp"
#include "scheduler/worker.hpp"

namespace skua::detail {
namespace {

// However long the spin, private jobs wait no longer than this many polls for a raid.
constexpr unsigned polls_between_digs = 512;

// A poll reads lines that producers and busy workers then have to take back. So the more spinners
// there are, the less often each polls, and together they poll about as often as two would.
void await_turn_to_poll(std::size_t spinners) noexcept {
  constexpr std::chrono::nanoseconds for_each_other{250};
  if (spinners > 2) {
    pause_for(for_each_other * (spinners - 2));
  }
}

}  // namespace

// Were each woken worker to wake only the next, a large pool would take milliseconds to start. So
// one that finds work at once wakes two.
job* worker::search_after_waking() noexcept {
  const std::uint64_t steals = own_.steals.get();
  job* found = search();
  if (found == nullptr) {
    own_.useless_wakes.add();
  } else if (polls_ == 1 || own_.steals.get() != steals) {
    pool_.sleep.recruit(pool_.machine_cpus);
    pool_.sleep.recruit(pool_.machine_cpus);
  }
  return found;
}

// For a searcher. With a job it is one no longer; with null it still is.
job* worker::search() noexcept {
  searching_ = true;
  notify(own_, &observer::activity_changes, activity::searching);
  job* found = nullptr;
  digs_.search_starts();
  polls_ = 0;
  const auto is_over = [&] {
    if (polls_ != 0) {
      await_turn_to_poll(std::min(pool_.sleep.searchers(), pool_.most_spinners));
    }
    found = ++polls_ % polls_between_digs == 0 ? dig() : poll();
    return found != nullptr || pool_.threads.dismissed();
  };
  if (pool_.sleep.searchers() > pool_.most_spinners) {
    spinner_.until(is_over, deadline{});
  } else if (!spinner_.until(is_over)) {
    // The last searcher stays until the backlog is proved empty.
    while ((found = dig()) == nullptr && pool_.sleep.waiting() != backlog::none &&
           pool_.sleep.searchers() == 1 && !is_over()) {
      native_sync::yield();  // whoever hides the work may need this CPU
    }
  }
  if (found != nullptr) {
    notify(own_, &observer::activity_changes, activity::running);
  }
  return found;
}

// Finds the work that polling cannot, or proves that there is none.
job* worker::dig() noexcept {
  const auto sees_work = [&] { return sleep_link{&pool_}.sees_work(); };
  if (pool_.sleep.waiting() == backlog::none || !digs_.allow(sees_work)) {
    return nullptr;
  }
  if (!pool_.sleep.work_remains()) {
    digs_.reset();
    return nullptr;
  }
  job* found = forager_.sweep();
  if (found != nullptr) {
    pool_.sleep.stop_searching();
    digs_.found_work();
  }
  return found;
}

job* worker::poll() noexcept {
  const backlog waiting = pool_.sleep.waiting();
  if (waiting == backlog::none || (waiting == backlog::one && !pool_.sleep.claim_lone_job())) {
    return nullptr;
  }
  job* found = forager_.look(waiting == backlog::one ? reach::everywhere : reach::nearby);
  if (waiting == backlog::one && found == nullptr) {
    if (pool_.sleep.resume_searching()) {
      pool_.notice_idleness(&own_);
    }
  } else if (waiting != backlog::one && found != nullptr) {
    pool_.sleep.stop_searching();
  }
  return found;
}

}  // namespace skua::detail

// The shipped headcount and sleep protocol, while jobs block and the pool is resized or dismissed.
// Once every thread sleeps or is stuck, no job waits while a place and a thread could be had, no
// idle thread is left that should have retired, and none has slept through its dismissal.
//
// The jobs are only a count, and the worker is the simplest that the sleep protocol allows.
// sleep_model.cpp has the real one, on the same headcount.

#include <algorithm>
#include <atomic>

#include "model_crew.hpp"
#include "parts.hpp"
#include "shipped.hpp"

namespace skua::model {
namespace {

using detail::backlog;

class changing_crew final : public scenario {
 public:
  changing_crew() {
    crew_.poke_all = [this] {
      for (unsigned thread = 0; thread < most_workers; ++thread) {
        sleep_.poke(thread);
      }
    };
  }

  void run(unsigned thread) override {
    if (thread < most_workers) {
      while (crew_.await_hiring(thread) && work(thread)) {
      }
      return;
    }
    for (unsigned pause = choose(1U << choose(6)); pause > 0; --pause) {
      model_sync::yield();
    }
    thread == most_workers ? submit() : manage();
  }

  void check() override {
    if (dismissed_) {
      expect(ended_ + stuck_ == crew_.threads(), "no thread sleeps through its dismissal");
      return;
    }
    expect(waiting_.peek() == 0 || running_ >= limits_.places || stuck_ >= crew_.available(),
           "no job waits while a place and a thread can be had");
    expect(stuck_ != 0 || keeps_alive_ || crew_.threads() <= limits_.kept,
           "idle threads retire down to the number that is kept");
  }

 private:
  struct host {
    changing_crew* pool;
    [[nodiscard]] bool sees_work() const {
      return pool->waiting_.load(std::memory_order_relaxed) != 0;
    }
    [[nodiscard]] bool can_hire() const { return pool->crew_.can_hire(); }
    void hire() const { pool->crew_.hire(); }
  };

  // A pool's minimum is fixed, so only its size can bring `kept` below that.
  [[nodiscard]] crew_limits draw_limits() const {
    const int places = 1 + static_cast<int>(choose(most_workers - static_cast<unsigned>(spares_)));
    return {places, std::min(places, minimum_), spares_};
  }

  void submit() {
    for (unsigned left = choose(4); left > 0; --left) {
      waiting_.fetch_add(1, std::memory_order_relaxed);
      sleep_.announce(backlog::one);
    }
  }

  void manage() {
    for (unsigned left = choose(3); left > 0; --left) {
      limits_ = draw_limits();
      sleep_.add_places(crew_.resize(limits_.places, limits_.kept));
    }
    if (choose(4) == 0) {
      dismissed_ = true;
      crew_.dismiss();
    }
  }

  // True if the thread retired.
  bool work(unsigned thread) {
    sleep_.park(thread, false);
    crew_.has_started();
    sleep_.add_places(0);
    while (!crew_.dismissed()) {
      const bool times_out = keeps_alive_ ? crew_.has_excess() && crew_.has_more_than_kept()
                                          : crew_.has_more_than_kept();
      const bool woken = sleep_.sleep(thread, times_out ? timeout::passed : timeout::never);
      if (is_over() || (woken && !run_jobs(thread))) {
        return false;
      }
      if (!woken && times_out && crew_.retire(thread, [&] { return sleep_.unpark(thread); })) {
        sleep_.add_places(0);
        return true;
      }
    }
    ++ended_;
    return false;
  }

  // For a searcher, which ends up parked. False if it is stuck in a job instead.
  bool run_jobs(unsigned thread) {
    while (sleep_.work_remains()) {
      int seen = waiting_.load(std::memory_order_relaxed);
      if (seen == 0 ||
          !waiting_.compare_exchange_strong(seen, seen - 1, std::memory_order_relaxed)) {
        model_sync::yield();
        continue;
      }
      sleep_.stop_searching();
      if (!perform()) {
        ++stuck_;
        return false;
      }
      if (sleep_.leave_if_crowded()) {
        sleep_.park(thread, false);
        return true;
      }
      sleep_.start_searching();
    }
    sleep_.park(thread, true);
    return true;
  }

  // False if the job never returns.
  bool perform() {
    const bool returns = choose(2) == 0;
    if (choose(2) == 0) {
      running_ += returns ? 0 : 1;
      return returns;
    }
    crew_.blocks();
    sleep_.add_places(1);
    if (returns) {
      sleep_.add_places(-1);
      crew_.unblocks();
    }
    return returns;
  }

  const int spares_ = static_cast<int>(choose(most_workers));
  const int minimum_ = static_cast<int>(choose(most_workers + 1));
  const bool keeps_alive_ = choose(2) == 0;  // only a resize makes a thread retire
  crew_limits limits_ = draw_limits();
  model_crew crew_{limits_};
  atomic<int> waiting_;
  detail::sleep_protocol<host, semaphore, model_sync> sleep_{{this}, limits_.places, most_workers};

  // The ledger.
  int stuck_ = 0;
  int running_ = 0;  // stuck outside a blocking scope
  int ended_ = 0;
  bool dismissed_ = false;
};

// What stats() and an idle worker read with no lock.
class reading_the_headcount final : public scenario {
 public:
  reading_the_headcount() { crew_.hire(); }

  void run(unsigned thread) override {
    if (thread == 0) {
      crew_.retire(0, [] { return true; });
      last_task_.write(1);
      crew_.dismiss();
    } else if (choose(2) == 0) {
      expect(crew_.alive() != 0 || crew_.seats_taken.read() == 0, "the seats match the count");
    } else {
      expect(!crew_.dismissed() || last_task_.read() == 1, "a stop hook sees what the tasks did");
    }
  }

 private:
  model_crew crew_{{.places = 1, .kept = 0, .spares = 0}};
  plain last_task_;
};

}  // namespace

part crew_part() {
  return {"crew",
          {"headcount.hpp"},
          {exhaustive<reading_the_headcount>("the counts are read with no lock", 2),
           sampled<changing_crew>("spares stand in as the pool is resized", 5, 100'000)}};
}

}  // namespace skua::model

// A pool around the shipped lifecycle, counters and headcount. A job that races with a shutdown or
// with the last thread's retirement is refused or run, never lost; wait_idle() returns after the
// jobs before it; and a pool that is shut down ends, but not before its jobs and holds.
//
// Its submitters follow scheduler/admission.cpp and pool/adapter_support.cpp.

#include <array>
#include <atomic>
#include <utility>

#include "parts.hpp"
#include "shipped.hpp"

namespace skua::model {
namespace {

using detail::pool_flag;

struct seat {
  seat() { effect.write(0); }

  detail::basic_counter<model_sync> accepted;
  detail::basic_counter<model_sync> retired;
  unsigned engagements = 0;
  plain effect;  // of the jobs that this thread ran
};

class model_pool : public detail::lifecycle<model_pool, seat, model_sync> {
 public:
  model_pool() { effect_under_hold.write(0); }

  // A thread that has no part in the trial needs no seat.
  static constexpr unsigned seat_count = 3;

  // These take the shipped code's answer, and keep the ledger.
  bool note_admission(bool accepted) {
    expect(!accepted || !dismissed, "no job is accepted after the end");
    unfinished += accepted ? 1 : 0;
    return accepted;
  }

  bool admit(seat& own) { return note_admission(accept_unless(own, pool_flag::closed)); }

  void run_job(seat& own) {
    own.effect.write(1);
    --unfinished;
    retire(own);
  }

  std::array<seat, seat_count> seats;
  plain effect_under_hold;

  // The ledger.
  int unfinished = 0;
  int holds = 0;
  bool holds_are_void = false;
  bool dismissed = false;

 private:
  friend lifecycle;

  static seat* own_seat() { return nullptr; }
  static void release_producers() {}

  bool is_idle(seat* /*own*/) {
    return detail::count_unretired([&] {
             return std::array<const seat*, seat_count>{&seats.at(0), &seats.at(1), &seats.at(2)};
           }) == 0;
  }

  void dismiss() {
    expect(unfinished == 0, "the pool ends after its jobs");
    expect(holds == 0 || holds_are_void, "the pool ends after its holds");
    for (const seat& each : seats) {
      each.effect.read();
    }
    if (!holds_are_void) {
      effect_under_hold.read();
    }
    dismissed = true;
  }
};

// Thread 0 submits, thread 1 is a worker, and thread 2 is a guest that runs its own job.
class pool_scenario : public scenario {
 protected:
  void queue_job() { queued_.release(); }

  // The job may have a child.
  void work() {
    queued_.acquire_until(timeout::never);
    if (is_over()) {
      return;
    }
    seat& own = pool_.seats.at(1);
    if (choose(2) == 0) {
      own.accepted.add();
      own.retired.add();
    }
    pool_.run_job(own);
  }

  void visit() {
    if (seat& own = pool_.seats.at(2); pool_.admit(own)) {
      model_sync::yield();
      pool_.run_job(own);
    }
  }

  model_pool pool_;

 private:
  semaphore queued_;
};

class submit_against_shutdown final : public pool_scenario {
 public:
  void run(unsigned thread) override {
    if (thread == 0) {
      if (pool_.admit(pool_.seats.at(0))) {
        queue_job();
      } else if (!has_second_closer_) {
        expect(reason_.read() == 1, "whoever is refused sees what came before the shutdown");
      }
    } else if (thread == 1) {
      work();
    } else if (thread == 2) {
      visit();
    } else if (thread == 3) {
      reason_.write(1);
      pool_.shutdown();
    } else if (has_second_closer_) {
      pool_.shutdown();
    }
  }

  void check() override { expect(pool_.dismissed, "a pool that is shut down ends"); }

 private:
  const bool has_second_closer_ = choose(4) == 0;
  plain reason_;
};

class waiting_for_idleness final : public pool_scenario {
 public:
  void run(unsigned thread) override {
    if (thread == 0) {
      expect(pool_.admit(pool_.seats.at(0)), "an open pool accepts a job");
      queue_job();
      pool_.wait_idle();
      expect(pool_.seats.at(1).effect.read() == 1, "the wait returns after the job");
    } else if (thread == 1) {
      work();
    } else if (thread == 2) {
      visit();
    } else {
      pool_.wait_idle();
    }
  }
};

// As an Asio operation does, thread 0 takes a hold and later submits on it. Thread 2 tries to as
// well, with no hold of its own. After shutdown_now(), the hold need never be released.
class holds_against_shutdown final : public pool_scenario {
 public:
  holds_against_shutdown() {
    if (choose(2) == 0) {
      take_hold();
    }
  }

  void run(unsigned thread) override {
    if (thread == 0) {
      use_hold();
    } else if (thread == 1) {
      work();
    } else if (thread == 2) {
      seat& own = pool_.seats.at(2);
      if (pool_.note_admission(pool_.accept_on_hold(own))) {
        model_sync::yield();
        pool_.run_job(own);
      }
    } else if (thread == 3) {
      shut_down();
    } else {
      model_sync::yield();
      pool_.notice_idleness(nullptr);
    }
  }

  void check() override { expect(pool_.dismissed, "a pool that is shut down ends"); }

 private:
  void take_hold() {
    if (seat& own = pool_.seats.at(0); pool_.admit(own)) {
      pool_.add_hold();
      ++pool_.holds;
      pool_.run_job(own);
    }
  }

  void use_hold() {
    if (pool_.holds == 0) {
      take_hold();
    }
    if (pool_.holds == 0) {
      return;
    }
    if (pool_.note_admission(pool_.accept_on_hold(pool_.seats.at(0)))) {
      queue_job();
    } else {
      expect(pool_.holds_are_void, "a hold lets a job in");
    }
    if (!cancels_ || choose(2) == 0) {
      pool_.effect_under_hold.write(1);
      --pool_.holds;
      pool_.release_hold();
    }
  }

  void shut_down() {
    pool_.shutdown();
    if (cancels_) {
      pool_.holds_are_void = true;
      pool_.set(pool_flag::cancelling);
      pool_.notice_idleness(nullptr);
    }
  }

  const bool cancels_ = choose(2) == 0;
};

// Starts with one thread, and keeps none.
class lazy_crew : public detail::headcount<lazy_crew, model_sync, mutex> {
 public:
  struct no_thread_to_be_had {};

  explicit lazy_crew(model_pool& owner) : headcount(0), pool_(owner) {
    expect(set_size(1, 0) == 1, "a new crew adds all its places");
    hire();
    has_started();
  }

  int threads = 0;
  int jobs_that_need_one = 0;
  bool next_start_fails = false;

 private:
  friend headcount;

  model_pool& pool() { return pool_; }
  static void poke_all() {}

  void start_thread() {
    if (std::exchange(next_start_fails, false)) {
      throw no_thread_to_be_had{};
    }
    expect(++threads == 1, "no thread starts beyond the limits");
  }

  void let_go(seat& /*own*/) {
    expect(jobs_that_need_one == 0, "the last thread stays while a job waits");
    --threads;
  }

  model_pool& pool_;
};

// Thread 0 stands for each worker in turn. The jobs never run, so the thread that they get stays.
class retiring_against_submit final : public scenario {
 public:
  retiring_against_submit() { crew_.next_start_fails = choose(8) == 0; }

  void run(unsigned thread) override {
    seat& own = pool_.seats.at(thread);
    if (thread == 0) {
      for (int round = 0; round < 2; ++round) {
        crew_.try_retire(own, [] { return choose(4) != 0; });
      }
    } else if (admit(own)) {
      ++crew_.jobs_that_need_one;
      expect(crew_.threads != 0, "an accepted job has a thread");
    }
  }

 private:
  bool admit(seat& own) {
    if (pool_.accept_unless(own, pool_flag::closed | pool_flag::threadless)) {
      return true;
    }
    expect(pool_.accept_unless(own, pool_flag::closed), "an open pool accepts a job");
    try {
      crew_.ensure_one_thread();
      return true;
    } catch (const lazy_crew::no_thread_to_be_had&) {
      pool_.retire(own);
      return false;
    }
  }

  model_pool pool_;
  lazy_crew crew_{pool_};
};

// A thread fails to start, twice. Either the flag stays, or the outsider that clears it sees both
// vacancies when it asks again.
class retrying_a_failed_start final : public scenario {
 public:
  void run(unsigned thread) override {
    if (thread == 0) {
      for (int failures = 1; failures <= 2; ++failures) {
        vacancies_.store(failures, std::memory_order_relaxed);
        pool_.set(pool_flag::short_handed);
      }
    } else if (pool_.has(pool_flag::short_handed)) {
      pool_.clear(pool_flag::short_handed);
      seen_ = vacancies_.load(std::memory_order_relaxed);
    }
  }

  void check() override {
    expect(pool_.has(pool_flag::short_handed) || seen_ == 2, "no failure is forgotten");
  }

 private:
  model_pool pool_;
  atomic<int> vacancies_;
  int seen_ = 0;
};

}  // namespace

part lifecycle_part() {
  return {
      "lifecycle",
      {"lifecycle.hpp", "counter.hpp"},
      {exhaustive<retrying_a_failed_start>("a failed start is tried again", 3),
       sampled<retiring_against_submit>("the last thread retires under two submitters", 3, 20'000),
       sampled<submit_against_shutdown>("jobs meet a shutdown", 5, 50'000),
       sampled<holds_against_shutdown>("holds meet a shutdown", 5, 100'000),
       sampled<waiting_for_idleness>("two threads wait for idleness", 4, 30'000)}};
}

}  // namespace skua::model

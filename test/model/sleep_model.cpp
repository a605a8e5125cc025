// A pool in miniature around the shipped sleep protocol and deque. Once every thread sleeps or is
// stuck, no job may be waiting while a place and a thread could be had for it.
//
// The worker below follows scheduler/worker*.cpp, forager.cpp and blocking_scope.cpp function by
// function. Change them together.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "model_crew.hpp"
#include "model_queue.hpp"
#include "parts.hpp"
#include "shipped.hpp"

namespace skua::model {
namespace {

using detail::backlog;

enum class ending : std::uint8_t { sticks, returns, sticks_in_scope, returns_from_scope };

struct job {
  plain payload;
  unsigned children = 0;
  ending end = ending::sticks;
  bool taken = false;
};

// What a trial draws its executions from.
struct shape {
  bool elastic;        // threads are hired and retire, and spares stand in
  unsigned endings;    // how many of the kinds of ending occur
  unsigned children;   // the most for one job
  unsigned producers;  // outside threads
  unsigned most_jobs;  // children included
};

struct pool;

struct host {
  pool* owner;
  [[nodiscard]] bool sees_work() const;
  [[nodiscard]] bool can_hire() const;
  void hire() const;
};

struct announce_shared_jobs {
  pool* owner;
  void operator()() const;
};

using job_deque = detail::work_deque<job, announce_shared_jobs, model_sync, 4>;

crew_limits draw_limits(bool elastic) {
  const unsigned places = 1 + choose(most_workers);
  const unsigned kept = elastic ? choose(places + 1) : places;
  const unsigned spares = elastic ? choose(most_workers - places + 1) : 0;
  return {static_cast<int>(places), static_cast<int>(kept), static_cast<int>(spares)};
}

struct pool {
  explicit pool(shape from) : drawn_from(from) {}

  // Null once the trial has made all its jobs.
  job* make_job() {
    if (made == drawn_from.most_jobs) {
      return nullptr;
    }
    job& next = jobs.at(made++);
    next.children = choose(drawn_from.children + 1);
    next.end = static_cast<ending>(choose(drawn_from.endings));
    next.payload.write(1);
    return &next;
  }

  void enqueue_globally(unsigned thread, job* work) {
    queue.push(thread, work);
    sleep.announce(backlog::one);
  }

  const shape drawn_from;
  const crew_limits limits = draw_limits(drawn_from.elastic);
  const std::size_t most_spinners = 1 + choose(2);
  model_crew threads{limits};
  model_queue<job> queue;
  std::array<job_deque, most_workers> deques{job_deque({this}), job_deque({this}),
                                             job_deque({this})};
  detail::sleep_protocol<host, semaphore, model_sync> sleep{{this}, limits.places, most_workers};

  // The ledger.
  std::array<job, 6> jobs;
  unsigned made = 0;
  unsigned timeouts_left = drawn_from.elastic ? choose(4) : 0;
  int running = 0;  // in a job, and outside a blocking scope
  int returns_from_scope = 0;
  int stuck = 0;
  bool idleness_noticed = true;  // a worker has looked for it since the last job started
};

bool host::sees_work() const {
  return !owner->queue.empty() || !std::ranges::all_of(owner->deques, &job_deque::empty);
}
bool host::can_hire() const { return owner->threads.can_hire(); }
void host::hire() const { owner->threads.hire(); }

void announce_shared_jobs::operator()() const { owner->sleep.announce(backlog::many); }

class worker {
 public:
  worker(pool& owner, unsigned number)
      : pool_(owner), own_(owner.deques.at(number)), number_(number) {}

  // True if the thread retired.
  bool run() {
    pool_.sleep.park(number_, false);
    pool_.threads.has_started();
    pool_.sleep.add_places(0);
    while (rest()) {
      expect(pool_.sleep.searchers() > 0, "a woken thread sees the word that woke it");
      job* next = search();
      if (next != nullptr && choose(2) == 0) {
        pool_.sleep.recruit(most_workers);
      }
      for (; next != nullptr; next = next_job()) {
        if (!perform(*next)) {
          ++pool_.stuck;
          return false;
        }
      }
      pool_.sleep.park(number_, searching_);
    }
    return !is_over();
  }

 private:
  // False if the job never returns.
  bool perform(job& work) {
    expect(!work.taken && work.payload.read() == 1, "a job runs once");
    work.taken = true;
    pool_.idleness_noticed = false;
    expect(++pool_.running <= pool_.limits.places + pool_.returns_from_scope,
           "no job starts without a place");
    for (unsigned i = 0; i < work.children; ++i) {
      if (job* child = pool_.make_job()) {
        push(child);
      }
    }
    if (work.children != 0 && choose(4) == 0) {
      own_.share_all();
    }
    if (work.end == ending::sticks) {
      return false;
    }
    --pool_.running;
    return work.end == ending::returns || block(work.end == ending::returns_from_scope);
  }

  // The private way is that of a loop's steps and of submit_as_next().
  void push(job* child) {
    if (choose(3) != 0) {
      own_.push(child);
      return;
    }
    own_.push_privately(child);
    pool_.sleep.announce(backlog::many);
  }

  bool block(bool returns) {
    hand_over_jobs();
    pool_.threads.blocks();
    pool_.sleep.add_places(1);
    if (returns) {
      ++pool_.returns_from_scope;
      pool_.sleep.add_places(-1);
      pool_.threads.unblocks();
    }
    return returns;
  }

  void hand_over_jobs() {
    while (job* work = own_.pop()) {
      pool_.enqueue_globally(number_, work);
    }
  }

  job* next_job() {
    if (pool_.sleep.crowded() && pool_.sleep.leave_if_crowded()) {
      hand_over_jobs();
      notice_idleness_if(true);
      searching_ = false;
      return nullptr;
    }
    job* next = own_.pop();
    next = next != nullptr ? next : look();
    if (next != nullptr) {
      return next;
    }
    notice_idleness_if(pool_.sleep.start_searching());
    return search();
  }

  void notice_idleness_if(bool last) { pool_.idleness_noticed |= last && pool_.running == 0; }

  job* search() {
    searching_ = true;
    if (pool_.sleep.searchers() > pool_.most_spinners) {
      return poll();
    }
    job* found = poll();
    while (found == nullptr && (found = dig()) == nullptr &&
           pool_.sleep.waiting() != backlog::none && pool_.sleep.searchers() == 1) {
      found = poll();
      model_sync::yield();
    }
    return found;
  }

  // The pacer only puts a dig off, which a slow thread does too.
  job* dig() {
    job* found = pool_.sleep.work_remains() ? sweep() : nullptr;
    if (found != nullptr) {
      pool_.sleep.stop_searching();
    }
    return found;
  }

  job* poll() {
    const backlog waiting = pool_.sleep.waiting();
    if (waiting == backlog::none || (waiting == backlog::one && !pool_.sleep.claim_lone_job())) {
      return nullptr;
    }
    job* found = look();
    if (waiting == backlog::one && found == nullptr) {
      notice_idleness_if(pool_.sleep.resume_searching());
    } else if (waiting != backlog::one && found != nullptr) {
      pool_.sleep.stop_searching();
    }
    return found;
  }

  // In a large pool, a look reaches only some of the victims.
  job* look() {
    job* found = keep(pool_.queue.pop(std::span(batch_).first(1 + choose(2))));
    return found != nullptr ? found : rob(pool_.deques.at(choose(most_workers)), false);
  }

  job* sweep() {
    job* found = look();
    for (job_deque& victim : pool_.deques) {
      found = found != nullptr ? found : rob(victim, true);
    }
    return found;
  }

  job* rob(job_deque& victim, bool raid) {
    if (&victim == &own_) {
      return nullptr;
    }
    if (raid) {
      victim.raid();
    }
    return keep(victim.steal(batch_).count);
  }

  job* keep(std::size_t count) {
    if (count > 1) {
      own_.reserve(count);
      own_.push_reserved(std::span(batch_).first(count - 1));
    }
    return count != 0 ? batch_.at(count - 1) : nullptr;
  }

  // True if woken to work. After a timeout, the thread trims or tries to retire.
  bool rest() {
    const auto unpark = [&] { return pool_.sleep.unpark(number_); };
    while (!is_over()) {
      const bool times_out = pool_.timeouts_left > 0 && choose(2) == 0;
      pool_.timeouts_left -= times_out ? 1 : 0;
      if (pool_.sleep.sleep(number_, times_out ? timeout::passed : timeout::never)) {
        return true;
      }
      if (times_out && choose(3) == 0) {
        if (!unpark()) {
          return true;
        }
        pool_.sleep.park(number_, false);
      } else if (times_out && pool_.threads.retire(number_, unpark)) {
        pool_.sleep.add_places(0);
        return false;
      }
    }
    return false;
  }

  pool& pool_;
  job_deque& own_;
  unsigned number_;
  bool searching_ = false;
  std::array<job*, 2> batch_{};
};

template <shape Shape>
class pool_scenario final : public scenario {
 public:
  void run(unsigned thread) override {
    if (thread >= most_workers) {
      produce(thread);
      return;
    }
    while (pool_.threads.await_hiring(thread) && worker(pool_, thread).run()) {
    }
  }

  void check() override {
    const bool all_taken =
        std::ranges::all_of(std::span(pool_.jobs).first(pool_.made), &job::taken);
    expect(all_taken || pool_.running >= pool_.limits.places ||
               pool_.stuck >= pool_.threads.available(),
           "no job waits while a place and a thread can be had");
    expect(pool_.idleness_noticed || pool_.stuck > 0, "the last busy worker looks for idleness");
    expect(pool_.sleep.searchers() == 0, "no sleeping thread counts as a searcher");
  }

 private:
  // The pauses let jobs arrive at any point on the workers' way to sleep.
  void produce(unsigned thread) {
    for (unsigned left = 1 + choose(3); left > 0; --left) {
      for (unsigned pause = choose(1U << choose(7)); pause > 0; --pause) {
        model_sync::yield();
      }
      if (job* work = pool_.make_job()) {
        pool_.enqueue_globally(thread, work);
      }
    }
  }

  pool pool_{Shape};
};

// A job pushed behind a shared one is not announced, and a thief may take the shared one from under
// a recount. Whole pools meet this too seldom.
class recount_against_theft final : public scenario {
 public:
  recount_against_theft() {
    deque_.reserve(2);
    pool_.sleep.start_searching();
    pool_.sleep.announce(backlog::many);
  }

  void run(unsigned thread) override {
    if (thread == 0) {
      deque_.push(pool_.make_job());
      deque_.push(pool_.make_job());
    } else if (thread == 1) {
      job* loot = nullptr;
      deque_.steal({&loot, 1});
    } else {
      pool_.sleep.work_remains();
    }
  }

  void check() override {
    expect(pool_.sleep.waiting() != backlog::none, "the backlog counts the job that is left");
  }

 private:
  pool pool_{{.elastic = false, .endings = 1, .children = 0, .producers = 0, .most_jobs = 2}};
  job_deque& deque_ = pool_.deques.front();
};

template <shape Shape>
trial pools(std::string_view name, unsigned executions) {
  return sampled<pool_scenario<Shape>>(name, most_workers + Shape.producers, executions);
}

constexpr shape outside_jobs{
    .elastic = false, .endings = 2, .children = 0, .producers = 2, .most_jobs = 4};
constexpr shape nested_jobs{
    .elastic = false, .endings = 2, .children = 3, .producers = 1, .most_jobs = 5};
constexpr shape changing_crew{
    .elastic = true, .endings = 4, .children = 1, .producers = 2, .most_jobs = 4};

}  // namespace

part sleep_part() {
  return {"sleep",
          {"sleep_protocol.hpp", "parking_lot.hpp"},
          {sampled<recount_against_theft>("a recount meets a theft", 3, 100'000),
           pools<changing_crew>("threads block, start and retire", 100'000),
           pools<outside_jobs>("jobs come from outside", 100'000),
           pools<nested_jobs>("jobs leave children behind", 100'000)}};
}

}  // namespace skua::model

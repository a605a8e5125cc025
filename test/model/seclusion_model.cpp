// A group's home adds and pops tasks with no fence, around the shipped seclusion and deques.
// Whoever else comes, with the ticket or without, sees each step after which holds() said true. So
// each task is taken once, and so is the ticket.
//
// The home below follows parallel/group_state.cpp.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <limits>
#include <span>

#include "parts.hpp"
#include "shipped.hpp"

namespace skua::model {
namespace {

struct work {
  plain payload;
  bool taken = false;

  void take() {
    expect(!taken && payload.read() == 1, "a task is taken once");
    taken = true;
  }
};

struct unheard {
  void operator()() const {}
};

// As symmetric_sync.
struct full_fences : model_sync {
  static void light_fence() { full_fence(); }
  static void heavy_fence() { full_fence(); }
};

using job_deque = detail::work_deque<work, unheard, model_sync, 4>;
using task_deque = detail::work_deque<work, unheard, full_fences, 4>;

template <class Deque>
work* rob(Deque& victim) {
  work* loot = nullptr;
  victim.raid();
  return victim.steal({&loot, 1}).count == 1 ? loot : nullptr;
}

// Thread 0 is the home, thread 1 robs it of its jobs, and the others intrude.
class home_and_visitors final : public scenario {
 public:
  home_and_visitors() { jobs_.push(&other_job_); }

  void run(unsigned thread) override {
    if (thread == 0) {
      stay_at_home();
      return;
    }
    for (unsigned pause = choose(1U << choose(7)); pause > 0; --pause) {
      model_sync::yield();
    }
    if (thread == 1) {
      look_for_ticket();
    } else if (choose(2) == 0) {
      seclusion_.intrude();
      visit();
    }
  }

  void check() override {
    expect(fewest_seen_ >= last_held_, "a visitor sees each step that was taken in seclusion");
    while (work* left = tasks_.pop()) {
      left->take();
    }
    for (const work& task : std::span(made_tasks_).first(made_)) {
      expect(task.taken, "no task is lost");
    }
    while (const work* left = jobs_.pop()) {
      tickets_out_ -= left == &ticket_ ? 1 : 0;
    }
    expect(tickets_out_ == 0, "each ticket is run, taken back or still queued");
  }

 private:
  void stay_at_home() {
    for (unsigned left = 1 + choose(6); left > 0; --left) {
      const unsigned action = choose(8);
      if (action == 0) {
        jobs_.push(&other_job_);  // which may share the ticket
      } else if (action == 1) {
        run_job(jobs_.pop());
      } else if (action < 5 || made_ == 0) {
        add();
      } else {
        pop();
      }
    }
  }

  void add() {
    work& task = made_tasks_.at(made_++);
    task.payload.write(1);
    seclusion_.invite([&] { ++tickets_out_; });
    tasks_.push_privately(&task);
    if (!holds()) {
      tasks_.publish();
    }
  }

  void pop() {
    if (work* next = tasks_.pop_alone([&] { return holds(); })) {
      next->take();
      tickets_out_ -= tasks_.empty() && seclusion_.retract() ? 1 : 0;
    }
  }

  bool holds() {
    const int step = steps_.peek() + 1;
    steps_.store(step, std::memory_order_relaxed);
    const bool held = seclusion_.holds();
    last_held_ = held ? step : last_held_;
    return held;
  }

  void look_for_ticket() {
    for (int tries = 0; tries < 3; ++tries) {
      run_job(rob(jobs_));
    }
  }

  // The ticket's own fence is left out, as the seclusion must not need it.
  void run_job(const work* job) {
    if (job == &ticket_) {
      expect(--tickets_out_ == 0, "a ticket runs once");
      seclusion_.open();
      visit();
    }
  }

  void visit() {
    const int seen = steps_.load(std::memory_order_relaxed);
    fewest_seen_ = std::min(fewest_seen_, seen);
    if (work* task = rob(tasks_)) {
      task->take();
    }
  }

  work ticket_;
  work other_job_;
  std::array<work, 6> made_tasks_;
  job_deque jobs_{{}};
  task_deque tasks_{{}};
  detail::seclusion<job_deque, work, model_sync> seclusion_{&jobs_, ticket_};
  atomic<int> steps_;  // stands for all that the home does to the group

  // The ledger.
  std::size_t made_ = 0;
  int tickets_out_ = 0;
  int last_held_ = 0;
  int fewest_seen_ = std::numeric_limits<int>::max();
};

}  // namespace

part seclusion_part() {
  return {"seclusion",
          {"seclusion.hpp"},
          {sampled<home_and_visitors>("a home, a raider and two intruders", 4, 150'000)}};
}

}  // namespace skua::model

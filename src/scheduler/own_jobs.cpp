#include "scheduler/own_jobs.hpp"

#include "scheduler/scheduler.hpp"

namespace skua::detail {

void clear_spent_jobs(seat& own) noexcept {
  for (const auto take : {&job_deque::pop, &job_deque::pop_oldest}) {
    job* next = nullptr;
    while ((next = (own.tasks.*take)()) != nullptr && next->spent()) {
      next->run(own);
      own.retired.add();
    }
    if (next == nullptr) {
      return;
    }
    own.tasks.push_reserved({&next, 1});
  }
}

void hand_over_jobs(seat& own) noexcept {
  scheduler& pool = own.pool;
  const roster::reading inside(pool.seats, &own);
  for (job_deque* deque : {&own.tasks, &own.inbox}) {
    while (job* work = deque->pop()) {
      if (!pool.queue.push(own.tokens, lane::handed_over, work)) {
        deque->push_reserved({&work, 1});  // out of memory: thieves must come for the rest
        break;
      }
      pool.sleep.announce(backlog::one);
    }
  }
}

}  // namespace skua::detail

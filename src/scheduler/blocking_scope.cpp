#include <skua/blocking_scope.hpp>

#include "scheduler/own_jobs.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/this_thread.hpp"

namespace skua {
namespace {

constinit thread_local unsigned depth = 0;

}  // namespace

blocking_scope::blocking_scope() noexcept {
  detail::seat* own = detail::this_thread::held.as_worker;
  if (own == nullptr) {
    return;
  }
  // An inner scope hands over too, for the jobs made since the outer one began.
  detail::hand_over_jobs(*own);
  if (depth++ == 0) {
    notify(*own, &detail::observer::wait_starts, detail::wait_reason::declared);
    own->pool.threads.blocks();
    own->pool.sleep.add_places(1);
  }
}

// The task goes on at once. If that makes one thread too many, the first to finish a job parks.
blocking_scope::~blocking_scope() {
  detail::seat* own = detail::this_thread::held.as_worker;
  if (own != nullptr && --depth == 0) {
    own->pool.sleep.add_places(-1);
    own->pool.threads.unblocks();
    notify(*own, &detail::observer::wait_ends, detail::wait_reason::declared);
  }
}

}  // namespace skua

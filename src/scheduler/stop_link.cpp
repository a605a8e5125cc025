// Each seat lists the links of its running tasks, and changes that list only inside the gate. So
// shutdown_now() either finds a link, or has stopped the pool's source before the link looks at it.

#include <skua/detail/stop_link.hpp>
#include <stop_token>
#include <utility>

#include "scheduler/scheduler.hpp"

namespace skua::detail {

stop_link::stop_link(runner& here, std::stop_source& source) noexcept
    : here_(here), source_(source) {
  seat& own = seat_of(here_);
  {
    const roster::reading inside(own.pool.seats, &own);
    outer_ = std::exchange(own.innermost_link, this);
  }
  if (own.pool.stop.stop_requested()) {
    source_.request_stop();
  }
}

stop_link::~stop_link() {
  seat& own = seat_of(here_);
  const roster::reading inside(own.pool.seats, &own);
  own.innermost_link = outer_;
}

// A copy, as the task may end at any time.
std::stop_source stop_link::find_unstopped(scheduler& pool) noexcept {
  const roster::exclusive alone(pool.seats);
  for (const seat* each : pool.seats.everyone()) {
    for (const stop_link* link = each->innermost_link; link != nullptr; link = link->outer_) {
      if (!link->source_.stop_requested()) {
        return link->source_;
      }
    }
  }
  return std::stop_source(std::nostopstate);
}

void stop_link::stop_all(scheduler& pool) noexcept {
  pool.stop.request_stop();
  for (std::stop_source next = find_unstopped(pool); next.stop_possible();
       next = find_unstopped(pool)) {
    next.request_stop();
  }
}

}  // namespace skua::detail

// Each seat lists the links of its running tasks, and changes that list only inside the gate. So
// shutdown_now() either finds a link, or has stopped the pool's source before the link looks at it.

#include <array>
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

// Gives copies, as a task may end at any time.
std::size_t stop_link::find_unstopped(scheduler& pool,
                                      std::span<std::optional<std::stop_source>> found) noexcept {
  std::size_t count = 0;
  const roster::exclusive alone(pool.seats);
  for (const seat* each : pool.seats.everyone()) {
    for (const stop_link* link = each->innermost_link; link != nullptr; link = link->outer_) {
      if (count < found.size() && !link->source_.stop_requested()) {
        found[count++] = link->source_;
      }
    }
  }
  return count;
}

// In batches, which need no memory.
void stop_link::stop_all(scheduler& pool) noexcept {
  constexpr std::size_t at_once = 64;
  pool.stop.request_stop();
  for (std::size_t count = at_once; count == at_once;) {
    std::array<std::optional<std::stop_source>, at_once> batch;
    count = find_unstopped(pool, batch);
    for (std::optional<std::stop_source>& source : batch) {
      if (source) {
        source->request_stop();
      }
    }
  }
}

}  // namespace skua::detail

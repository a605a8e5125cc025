#include <exception>
#include <skua/detail/fork.hpp>

#include "scheduler/scheduler.hpp"
#include "scheduler/waiting.hpp"

namespace skua::detail {

void fork_base::run(runner& here) noexcept {
  thief_.fill([&] { return &here; });
  state_.set(stolen);
  std::uint32_t ending = 0;
  try {
    store_result();
  } catch (...) {
    error_.fill(std::current_exception);
    ending = threw;
  }
  state_.finish(ending);
}

std::size_t fork_base::cancel(runner& here) noexcept {
  run(here);
  return 0;
}

// Leapfrogging. A thread steals only when it has no forks of its own left to be stolen, so until
// it finishes this one, every fork in its deque descends from this one.
job* fork_base::steal_from_thief(runner& here) noexcept {
  seat& own = seat_of(here);
  // Inside the gate, a thief that has not finished keeps its seat.
  const roster::reading inside(here.pool.seats, &own);
  if ((state_.bits() & (stolen | completion::done)) != stolen) {
    return nullptr;
  }
  job* descendant = nullptr;
  if (thief_.get()->forks.steal({&descendant, 1}, [&] { return !state_.is_done(); }).count == 0) {
    return nullptr;
  }
  own.steals.add();
  return descendant;
}

void fork_base::await_thief(runner& here) {
  job* descendant = nullptr;
  const auto has_news = [&] {
    return state_.is_done() || (descendant = steal_from_thief(here)) != nullptr;
  };
  while (!state_.is_done()) {
    spin_then_sleep(has_news, [&] { return state_.sleep_until(never); }, never);
    if (descendant != nullptr) {
      std::exchange(descendant, nullptr)->run(here);
    }
  }
  if ((state_.bits() & threw) != 0) {
    std::rethrow_exception(error_.extract());
  }
}

}  // namespace skua::detail

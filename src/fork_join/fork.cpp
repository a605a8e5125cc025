#include <algorithm>
#include <bit>
#include <exception>
#include <skua/detail/fork.hpp>

#include "scheduler/scheduler.hpp"
#include "scheduler/waiting.hpp"

namespace skua::detail {
namespace {

// A descendant is smaller than the fork that is waited for, so those cannot pile up on a stack.
// Other parts of a loop can, and are left alone beyond this many.
constexpr unsigned most_thefts_for_loop = 8;
constexpr std::size_t victims_per_turn = 4;
// In a larger pool, waiters that take other parts of their loop hold up long chains of joins, and
// many may spin at once. So there they keep to descendants, and look around less and less often.
constexpr std::size_t largest_small_pool = 16;

}  // namespace

void fork_base::run(runner& here) noexcept {
  thief_.fill([&] { return &here; });
  state_.set(stolen);
  std::uint32_t ending = 0;
  try {
    const lineage::theft noted(seat_of(here).ancestors, this);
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

// Leapfrogging. A thread steals only when it has no forks left, so until the thief finishes this
// fork, all of its own descend from this one or its family. Other threads' lineages say whether
// theirs do. A loop's caller has only the family's left, as thieves took any older ones first.
job* fork_base::steal_relative(runner& here, const fork_family* family, std::size_t turn) noexcept {
  seat& own = seat_of(here);
  // Inside the gate, a thief that has not finished keeps its seat.
  const roster::reading inside(here.pool.seats, &own);
  if ((state_.bits() & (stolen | completion::done)) != stolen) {
    return nullptr;
  }
  job* relative = nullptr;
  const auto rob = [&](seat& victim, auto descends) {
    const auto wanted = [&] {
      const bool may_run = descends();
      if (may_run) {
        own.ancestors.prepare_to_steal_from(victim.ancestors);
      }
      return may_run;
    };
    return victim.forks.steal({&relative, 1}, wanted).count != 0;
  };

  const bool is_small = here.pool.threads.size() <= largest_small_pool;
  const bool helps_family =
      is_small && family != nullptr && own.ancestors.thefts() < most_thefts_for_loop;
  const auto is_related = [&](const seat& other) {
    return helps_family ? &other == &family->founder || other.ancestors.includes(family)
                        : other.ancestors.includes(this);
  };

  bool found = rob(seat_of(*thief_.get()), [&] { return !state_.is_done(); });
  const auto victims = here.pool.seats.victims();
  const std::size_t looks = is_small || std::has_single_bit(turn) ? victims_per_turn : 0;
  for (std::size_t left = std::min(looks, victims.size()); left > 0 && !found; --left) {
    seat& other = *victims[(own.worker_id + (turn * victims_per_turn) + left) % victims.size()];
    found = rob(other, [&] { return is_related(other); });
  }
  if (!found) {
    return nullptr;
  }
  own.steals.add();
  return relative;
}

void fork_base::await_thief(runner& here, const fork_family* family) {
  job* relative = nullptr;
  std::size_t turn = 0;
  const auto has_news = [&] {
    return state_.is_done() || (relative = steal_relative(here, family, ++turn)) != nullptr;
  };
  while (!state_.is_done()) {
    spin_then_sleep(has_news, [&] { return state_.sleep_until(never); }, never);
    if (relative != nullptr) {
      std::exchange(relative, nullptr)->run(here);
    }
  }
  if ((state_.bits() & threw) != 0) {
    std::rethrow_exception(error_.extract());
  }
}

}  // namespace skua::detail

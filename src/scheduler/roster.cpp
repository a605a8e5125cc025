#include "scheduler/roster.hpp"

#include <algorithm>
#include <functional>

#include "scheduler/lifecycle.hpp"

namespace skua::detail {
namespace {

// This many vacant seats cost searchers too little to be worth closing the gate for.
constexpr std::size_t tolerated_vacant_seats = 16;

void refresh(seat& each) noexcept {
  const auto [hooks, profiler] = observers_of(each.pool);
  each.observed = hooks != nullptr || profiler != nullptr;
  each.sole_observer = hooks == nullptr ? profiler : profiler == nullptr ? hooks : nullptr;
  if (each.is_observed()) {
    each.detours |= seat::to_observe;
  } else {
    each.detours &= seat::to_cancel;
  }
  each.unwatched_pool = profiler == nullptr ? &each.pool : nullptr;
}

}  // namespace

constinit thread_local const roster* roster::inside = nullptr;

roster::exclusive::exclusive(roster& seats) noexcept : seats_(seats), lock_(seats.closer_) {
  seats_.gate_.close();
  for (const seat* other : seats_.everyone()) {
    gate<>::await_exit(other->pass);
  }
  inside = &seats_;
}

roster::exclusive::~exclusive() {
  inside = nullptr;
  seats_.gate_.open();
}

seat& roster::add(scheduler& pool, std::uint32_t worker_id) {
  everyone_.make_room();
  seat& added = *owned_.emplace_back(std::make_unique<seat>(pool, worker_id));
  refresh(added);
  everyone_.append(added);
  return added;
}

seat& roster::add_worker(scheduler& pool, std::uint32_t worker_id) {
  const std::scoped_lock lock(writer_);
  victims_.make_room();
  seat& added = add(pool, worker_id);
  victims_.append(added);
  added.is_victim = true;
  return added;
}

seat& roster::add_guest(scheduler& pool) {
  const std::scoped_lock lock(writer_);
  if (vacant_ == 0) {
    return add(pool, runner::not_a_worker);
  }
  seat& reused = **std::ranges::find_if(owned_, &seat::vacant);
  reused.vacant = false;
  --vacant_;
  return reused;
}

void roster::show_to_thieves(seat& guest) {
  const std::scoped_lock lock(writer_);
  victims_.append(guest);
  guest.is_victim = true;
}

void roster::vacate(seat& guest) noexcept {
  const std::scoped_lock lock(writer_);
  guest.vacant = true;
  ++vacant_;
}

void roster::refresh_observation() noexcept {
  const std::scoped_lock lock(writer_);
  for (const auto& each : owned_) {
    refresh(*each);
  }
}

bool roster::has_many_vacant() const noexcept { return vacant_ > tolerated_vacant_seats; }

bool roster::all_retired() const noexcept {
  return departed_unretired_ + count_unretired([this] { return everyone(); }) == 0;
}

void roster::remove_vacant() noexcept {
  const std::scoped_lock lock(writer_);
  // A guest can leave a group's ticket behind.
  const auto is_unused = [](const auto& each) { return each->vacant && !each->has_jobs(); };
  everyone_.prune(is_unused);
  victims_.prune(is_unused);
  for (const auto& each : owned_) {
    if (is_unused(each)) {
      each->add_to(departed_);
      departed_unretired_ += each->accepted.get() - each->retired.get();
    }
  }
  vacant_ -= std::erase_if(owned_, is_unused);
}

}  // namespace skua::detail

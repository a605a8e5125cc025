#include "scheduler/forager.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "scheduler/scheduler.hpp"

namespace skua::detail {
namespace {

constexpr std::size_t victims_per_look = 8;

}  // namespace

class forager::inside_gate : roster::reading {
 public:
  explicit inside_gate(forager& self) noexcept : reading(self.pool_.seats, &self.own_) {
    if (self.pool_.has(pool_flag::cancelling)) [[unlikely]] {
      self.own_.detours |= seat::to_cancel;
    }
  }
};

forager::forager(seat& own, const fairness& pace) noexcept
    : own_(own), pool_(own.pool), pace_(pace), random_(own.worker_id), patrolled_(own.worker_id) {}

void forager::check_cancelling() noexcept { const inside_gate inside(*this); }

job* forager::look(reach in_queue) noexcept {
  if (std::exchange(catching_up_, false)) {
    let_batch_form(pool_.options.spin.get());
  }
  const inside_gate inside(*this);
  job* found = take_one(lane::high);
  found = found != nullptr ? found : take_batch(in_queue);
  if (found == nullptr) {
    std::size_t start = draw_victim();
    found =
        visit_victims(start, victims_per_look, [&](seat& victim) { return rob(victim, false); });
  }
  if (found == nullptr && pool_.queue.is_sharded() && sees_low()) {
    found = take_batch(reach::everywhere);
  }
  return found != nullptr ? found : take_one(lane::low);
}

job* forager::sweep() noexcept {
  const inside_gate inside(*this);
  // Jobs stay in a searcher's own deques if there was no memory to hand them over.
  job* found = own_.tasks.pop();
  found = found != nullptr ? found : own_.inbox.pop();
  found = found != nullptr ? found : look(reach::everywhere);
  std::size_t start = draw_victim();
  return found != nullptr
             ? found
             : visit_victims(start, SIZE_MAX, [&](seat& victim) { return rob(victim, true); });
}

job* forager::patrol(deadline stalled_before) noexcept {
  const inside_gate inside(*this);
  return visit_victims(patrolled_, victims_per_look, [&](seat& victim) {
    const bool stalled = victim.heartbeat.load(std::memory_order_relaxed) < stalled_before;
    return stalled ? rob(victim, true) : nullptr;
  });
}

job* forager::take_high() noexcept {
  const inside_gate inside(*this);
  job* found = take_one(lane::high);
  if (found == nullptr) {
    pool_.clear(pool_flag::urgent);
    native_sync::full_fence();  // with a submitter that found the flag set
    if (pool_.queue.size(lane::high) != 0) {
      pool_.set(pool_flag::urgent);
    }
  }
  return found;
}

job* forager::take_normal() noexcept {
  const inside_gate inside(*this);
  return take_batch(reach::everywhere);
}

job* forager::take_low() noexcept {
  const inside_gate inside(*this);
  return take_one(lane::low);
}

bool forager::sees_low() const noexcept {
  const roster::reading inside(pool_.seats, &own_);
  return pool_.queue.size(lane::low) != 0;
}

job* forager::take_one(lane where) noexcept {
  job* found = nullptr;
  pool_.queue.pop(own_.tokens, where, {&found, 1});
  return found;
}

job* forager::take_batch(reach how_far) noexcept {
  if (pool_.queue.size(lane::handed_over) == 0) [[likely]] {
    behind_handed_over_.reset();
  } else if (!behind_handed_over_.runs_out()) {
    return take_one(lane::handed_over);
  }
  const auto room = room_in(&own_.inbox, std::span(batch_).first(pace_.batch()));
  notify(own_, &observer::dequeue_starts);
  const auto taken = room.first(pool_.queue.pop(own_.tokens, lane::normal, room, how_far));
  notify(own_, &observer::dequeue_ends, taken.size());
  // Longer jobs give the next batch time enough to form.
  catching_up_ = room.size() >= longest_stride && taken.size() > 1 && taken.size() < room.size();
  return keep_in_order(&own_.inbox, taken);
}

// Thieves that go round in turn end up in a convoy, robbing each other of crumbs. So each starts at
// random. The lowest numbers are woken first, so a worker that has just woken looks below its own.
std::size_t forager::draw_victim() noexcept {
  const std::size_t victims = pool_.seats.victims().size();
  const std::size_t range = std::exchange(just_woken_, false) ? own_.worker_id : victims;
  random_ = (random_ * 6364136223846793005U) + 1442695040888963407U;  // Knuth's MMIX generator
  return static_cast<std::size_t>(((random_ >> 32) * range) >> 32);
}

// Goes on from `position`, so a caller that keeps it reaches every victim in time.
template <class Rob>
job* forager::visit_victims(std::size_t& position, std::size_t most, Rob rob) noexcept {
  const auto victims = pool_.seats.victims();
  for (std::size_t left = std::min(most, victims.size()); left > 0; --left) {
    position = position + 1 < victims.size() ? position + 1 : 0;
    seat& victim = *victims[position];
    if (job* found = &victim != &own_ ? rob(victim) : nullptr) {
      return found;
    }
  }
  return nullptr;
}

job* forager::rob(seat& victim, bool raid) noexcept {
  steal_status outcome = steal_status::empty;
  // The loot goes to our deque of the same kind. Forks have none: they are taken singly.
  const auto steal = [&](job_deque& from, job_deque* to) -> job* {
    if (raid) {
      from.raid();
    }
    if (!from.has_shared()) {
      return nullptr;
    }
    const auto room = room_in(to, std::span<job*>(batch_));
    const steal_result result = from.steal(room, [&] {
      if (to == nullptr) {
        own_.ancestors.prepare_to_steal_from(victim.ancestors);
      }
      return true;
    });
    if (result.status == steal_status::lost_race) {
      outcome = steal_status::lost_race;
      own_.lost_steal_races.add();
    }
    if (result.count == 0) {
      return nullptr;
    }
    outcome = steal_status::taken;
    own_.steals.add();
    return keep(to, room.first(result.count));
  };

  // Forks come first, as a thread is waiting for each.
  job* found = steal(victim.forks, nullptr);
  if (found != nullptr) {
    own_.accepted.add();
  }
  found = found != nullptr ? found : steal(victim.inbox, &own_.inbox);
  found = found != nullptr ? found : steal(victim.tasks, &own_.tasks);
  notify(own_, &observer::steal_tried, victim, outcome);
  return found;
}

}  // namespace skua::detail

#pragma once

// Most groups that a task makes never meet a second thread, and need no fence. Such a group's only
// ticket lies private in the deque of its home, the thread that made it.
//
// Invariant: another thread touches the group's tasks only once the group is open, and by then it
// sees each step after which holds() said true. The ticket can only leave by the home's own hand or
// by a raid, and anyone who comes without it passes a heavy fence, as a raider does.

#include <atomic>
#include <concepts>
#include <cstdint>
#include <skua/detail/sync.hpp>

namespace skua::detail {

template <class Deque, class Ticket, class Sync = native_sync>
class seclusion {
 public:
  // `jobs` is the home's deque. Without one, the group is open from the start.
  seclusion(Deque* jobs, Ticket& ticket) noexcept
      : jobs_(jobs), ticket_(ticket), state_(jobs != nullptr ? state::closed : state::open) {}

  // ---- The home ----

  // Call this before adding a task. If it queues the ticket, it first calls `count`.
  // Behind a shared job the ticket stays private, and idle workers have that job to take.
  template <std::invocable Count>
  void invite(Count count) {
    if (invited_ || !is_closed()) {
      return;
    }
    if (!jobs_->has_shared()) {
      open();
      return;
    }
    jobs_->reserve_one();
    count();
    invited_ = true;
    place_ = jobs_->next_place();
    jobs_->push(&ticket_);
  }

  // Call this after each step. If it is false, the caller must pass a full fence instead.
  [[nodiscard]] bool holds() noexcept {
    Sync::light_fence();  // with intrude(), and with a raid on the ticket
    if (!is_closed()) {
      return false;
    }
    if (!invited_ || jobs_->holds_privately(place_, &ticket_)) [[likely]] {
      return true;
    }
    open();
    return false;
  }

  // For when no task is left to start. True if it took the ticket back.
  [[nodiscard]] bool retract() noexcept {
    if (!invited_ || jobs_->next_place() != place_ + 1 ||
        !jobs_->holds_privately(place_, &ticket_) || !jobs_->drop_newest()) {
      return false;
    }
    invited_ = false;
    return true;
  }

  // Also for whoever destroys the group.
  [[nodiscard]] bool has_invited() const noexcept { return invited_; }

  // ---- Any thread ----

  [[nodiscard]] bool is_closed() const noexcept {
    return state_.load(std::memory_order_relaxed) == state::closed;
  }

  // For the home, and for the thread that runs the ticket.
  void open() noexcept { state_.store(state::open, std::memory_order_release); }

  // For any other thread.
  void intrude() noexcept {
    const state seen = state_.load(std::memory_order_acquire);  // with open()
    if (seen != state::open) [[unlikely]] {
      state_.store(state::opening, std::memory_order_relaxed);
      Sync::heavy_fence();  // with holds()
      open();
    }
  }

 private:
  enum class state : std::uint8_t { closed, opening, open };

  Deque* jobs_;
  Ticket& ticket_;
  std::uint32_t place_ = 0;
  bool invited_ = false;
  Sync::template atomic<state> state_;
};

}  // namespace skua::detail

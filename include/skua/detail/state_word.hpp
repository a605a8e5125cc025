#pragma once

// The protocol between a future and its producer, in one word. It knows nothing of tasks or pools.
//
// Invariants:
//  1. One thread claims the state, and it alone stores the result and finishes: the worker that
//     dequeues the job, a waiter that gets there first, or a canceller.
//  2. The state has two owners: the producer (a queue entry, a promise or an input) and the
//     consumer (a future). Each leaves once, and the second to leave frees it. A waiter or a
//     canceller acts on the consumer's share.
//  3. Of finish() and continue_with(), the second has the continuation called.

#include <concepts>
#include <cstdint>
#include <skua/detail/completion.hpp>

namespace skua::detail {

class state_base;

class continuation {
 public:
  // May return a state whose result it has just stored, for the caller to publish. That way a
  // chain of any length completes in a loop.
  virtual state_base* input_ready() noexcept = 0;

 protected:
  ~continuation() = default;
};

namespace state_bit {

inline constexpr std::uint32_t claimed = completion::first_free_bit;
inline constexpr std::uint32_t continued = claimed << 1;
inline constexpr std::uint32_t producer_left = claimed << 2;
inline constexpr std::uint32_t consumer_left = claimed << 3;
inline constexpr std::uint32_t failed = claimed << 4;  // with no error, it was cancelled
inline constexpr std::uint32_t holds_place = claimed << 5;
inline constexpr std::uint32_t deferred = claimed << 6;
inline constexpr std::uint32_t never_started = claimed << 7;
inline constexpr std::uint32_t needs_no_report = claimed << 8;
inline constexpr std::uint32_t met = claimed << 9;
inline constexpr int claimer_shift = 16;  // the high half is the claiming worker's id

}  // namespace state_bit

// The continuation's slot is the caller's, so that a state can pack it as it likes.
template <class Completion = completion>
class state_word : public Completion {
 public:
  // ---- Either owner ----

  // True if any of these bits is set.
  [[nodiscard]] bool has(std::uint32_t any) const noexcept { return (this->bits() & any) != 0; }

  [[nodiscard]] bool has_value() const noexcept {
    return (this->bits() & (Completion::done | state_bit::failed)) == Completion::done;
  }

  // After true, the caller must finish().
  bool claim(std::uint32_t worker_id = 0) noexcept {
    return claim_with(worker_id << state_bit::claimer_shift);
  }
  bool claim_as_cancelled() noexcept {
    return claim_with(state_bit::never_started | state_bit::failed);
  }

  // For two threads of which the second is to act, and to see what the first did. True if another
  // call came before.
  bool meet() noexcept { return (this->set(state_bit::met) & state_bit::met) != 0; }

  // ---- The consumer ----

  // False if the state is done: the continuation will not be called.
  template <class Slot>
  bool continue_with(Slot& slot, continuation& next) noexcept {
    slot = &next;
    return (this->set(state_bit::continued) & Completion::done) == 0;
  }

  // True if the caller must free the state.
  [[nodiscard]] bool consumer_leaves() noexcept {
    return has(state_bit::producer_left) ||
           (this->set(state_bit::consumer_left) & state_bit::producer_left) != 0;
  }

  // ---- The producer, if another has claimed the state ----

  // True if the caller must free the state.
  [[nodiscard]] bool producer_leaves() noexcept {
    return (this->set(state_bit::producer_left) & state_bit::consumer_left) != 0;
  }

  // ---- The claimer ----

  struct ending {
    continuation* next;  // for the caller to call, or null
    bool must_free;
  };

  // The producer leaves in the same step. The slot is read before `done` is set, since the consumer
  // may free the state as soon as it sees that.
  template <std::convertible_to<continuation*> Slot>
  [[nodiscard]] ending finish(const Slot& slot, bool is_producer) noexcept {
    std::uint32_t seen = this->bits();
    continuation* next = nullptr;
    do {
      next = (seen & state_bit::continued) != 0 ? static_cast<continuation*>(slot) : nullptr;
    } while (!this->try_finish(seen, is_producer ? state_bit::producer_left : 0));
    return {next, is_producer && (seen & state_bit::consumer_left) != 0};
  }

 private:
  bool claim_with(std::uint32_t added) noexcept {
    for (std::uint32_t seen = this->bits(); (seen & state_bit::claimed) == 0;) {
      if (this->try_set(seen, state_bit::claimed | added)) {
        return true;
      }
    }
    return false;
  }
};

}  // namespace skua::detail

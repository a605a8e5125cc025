#pragma once

// What a future and its producer share. One word holds the whole protocol:
//  - Whoever sets `claimed` produces the result: the worker that dequeues the job, a waiter that
//    gets there first, or a canceller.
//  - The state has two owners: the producer (a queue entry, a promise or an input) and the
//    consumer (a future). The second to leave frees it.
//  - Whoever is second to set `done` or `continued` calls the continuation.

#include <atomic>
#include <concepts>
#include <cstdint>
#include <exception>

#include <memory>
#include <skua/detail/completion.hpp>
#include <skua/detail/export.hpp>
#include <skua/detail/job.hpp>
#include <skua/detail/manual.hpp>
#include <skua/detail/pooled.hpp>
#include <skua/detail/runner.hpp>
#include <skua/duration.hpp>
#include <skua/options.hpp>
#include <type_traits>
#include <utility>

namespace skua::detail {

class state_base;

// The pool id of a state that belongs to no pool.
inline constexpr std::uint32_t no_pool = 0;

class continuation {
 public:
  // May return a state whose result it has just stored, for the caller to publish. That way a
  // chain of any length completes in a loop.
  virtual state_base* input_ready() noexcept = 0;

 protected:
  ~continuation() = default;
};

// The consumer's share in a state.
struct release_state {
  void operator()(state_base* state) const noexcept;
};

template <class State = state_base>
using state_handle = std::unique_ptr<State, release_state>;

// The state that a task follows. The task's claimer has one share in it, and a waiter can borrow
// another to help it along, so that the task stays unclaimed, and cancellable, meanwhile.
class shared_input {
 public:
  void reset(state_handle<> source) noexcept { state_ = source.release(); }
  [[nodiscard]] state_base& get() const noexcept { return *state_; }

  // False if the input is gone.
  bool borrow() noexcept {
    unsigned seen = shares_.load();
    while (seen != 0 && !shares_.compare_exchange_weak(seen, seen + 1)) {
    }
    return seen != 0;
  }

  void give_back() noexcept {
    if (--shares_ == 0) {
      release_state{}(state_);
    }
  }

  // Trades the claimer's share for the state itself. Null if it is borrowed.
  state_handle<> take() noexcept {
    unsigned alone = 1;
    return state_handle<>(shares_.compare_exchange_strong(alone, 0) ? state_ : nullptr);
  }

 private:
  state_base* state_ = nullptr;
  std::atomic<unsigned> shares_{1};
};

class SKUA_API state_base : public job, public pooled {
 public:
  // ---- The consumer ----

  [[nodiscard]] bool ready() const noexcept { return word_.is_done(); }
  [[nodiscard]] std::uint32_t pool_id() const noexcept { return pool_id_; }

  // False at the deadline. Given none, a worker first does what it can of the awaited work.
  bool wait_until(deadline limit) { return ready() || wait_slowly(limit); }

  // On a worker, does whatever the result depends on that has not started. False if the result
  // needs this thread to finish the task that it is in.
  bool help() noexcept;

  // True if the task will never start. Otherwise asks it to stop.
  bool request_cancel() noexcept;

  // A state takes one continuation. False, with no call to it, if the state is ready.
  bool continue_with(continuation& next) noexcept {
    link_.next = &next;
    return (word_.set(continued) & completion::done) == 0;
  }

  [[nodiscard]] bool has_value() const noexcept {
    return (word_.bits() & (completion::done | failed)) == completion::done;
  }

  // These two are for a ready state with no value.
  [[noreturn]] void throw_error();
  [[noreturn]] void throw_error_and_keep_it();

  void release() noexcept {
    if ((word_.bits() & producer_left) != 0 || (word_.set(consumer_left) & producer_left) != 0) {
      delete this;
    }
  }

  // As release(), but in a loop where it would recurse: for the destructors of nested states.
  static void release_nested(state_handle<> input) noexcept;

  // ---- The producer ----

  // If nobody reads the error, it goes to the on_error of the state's pool.
  void fail(std::exception_ptr error) noexcept;
  // Takes over the error of a ready state.
  void fail_as(state_base& input) noexcept;

  // Makes the stored result visible, and leaves.
  void publish() noexcept;

  // Keeps waiters from running the task, because it has a time or a turn to wait for.
  void defer() noexcept { word_.preset(deferred); }

  // ---- The scheduler ----

  void run(runner& here) noexcept final;
  std::size_t cancel(runner& here) noexcept final;
  [[nodiscard]] bool spent() const noexcept final;
  bool take_place() noexcept final;

 protected:
  // Marks a state with no task of its own, which therefore cannot be claimed.
  struct passive {};

  explicit state_base(std::uint32_t pool) noexcept : pool_id_(pool) {}
  state_base(passive /*tag*/, std::uint32_t pool) noexcept : pool_id_(pool) {
    word_.preset(claimed);
  }
  virtual ~state_base() {
    if (error_) [[unlikely]] {
      report_unread_error();
    }
  }

  // Whoever claims the state calls one of these two. Both destroy the task. `here` is null outside
  // any pool.
  virtual void call(runner* /*here*/) {}
  virtual void discard() noexcept {}

  // What must be ready before call(). The claimer's share is call()'s to give back.
  virtual shared_input* input() noexcept { return nullptr; }

  // For a state that someone else has claimed. The second is true if no task will ever start.
  virtual void help_inputs() noexcept {}
  virtual bool ask_to_stop() noexcept { return false; }

  // For a deferred task: it cannot start until this thread has finished the task that it is in.
  [[nodiscard]] virtual bool queued_behind_this_thread() const noexcept { return false; }

  // For the producer, once the input is ready. Returns as continuation::input_ready() does.
  state_base* schedule() noexcept;

  // For a producer that is not the scheduler. It publishes after a claim, and otherwise leaves.
  bool claim(std::uint32_t added = 0) noexcept;
  void leave() noexcept;
  void fail_quietly(std::exception_ptr error) noexcept;

 private:
  static constexpr std::uint32_t claimed = completion::first_free_bit;
  static constexpr std::uint32_t continued = claimed << 1;
  static constexpr std::uint32_t producer_left = claimed << 2;
  static constexpr std::uint32_t consumer_left = claimed << 3;
  static constexpr std::uint32_t failed = claimed << 4;  // with no error_, it was cancelled
  static constexpr std::uint32_t holds_place = claimed << 5;
  static constexpr std::uint32_t deferred = claimed << 6;
  static constexpr std::uint32_t never_started = claimed << 7;
  static constexpr std::uint32_t needs_no_report = claimed << 8;
  static constexpr std::uint32_t as_cancelled = never_started | failed;
  static constexpr int claimer_shift = 16;  // the high half is the claiming worker's id

  bool wait_slowly(deadline limit);
  void perform(runner* here) noexcept;
  void skip(runner* here) noexcept;
  void do_for_consumer(runner& here) noexcept;
  state_handle<> cancel_claimed() noexcept;
  void give_up_place(runner* here) noexcept;
  state_base* finish(std::uint32_t added) noexcept;
  void finish_for_consumer() noexcept;
  void report_unread_error() noexcept;

  completion word_;
  std::uint32_t pool_id_;
  union {
    continuation* next;
    state_base* next_to_release;
  } link_;
  std::exception_ptr error_;
  std::shared_ptr<const error_handler> on_error_;  // kept, as the state may outlive its pool
};

inline void release_state::operator()(state_base* state) const noexcept { state->release(); }

template <class T>
class future_state : public state_base {
 public:
  using state_base::state_base;

  template <std::invocable Make>
  void store(Make&& make) {
    value_.fill(std::forward<Make>(make));
  }

  // These two are for a state that has a value.
  or_monostate<T>& value() noexcept { return value_.get(); }
  T take() {
    if constexpr (!std::is_void_v<T>) {
      return std::forward<T>(value_.get());
    }
  }

 protected:
  ~future_state() override {
    if constexpr (!std::is_trivially_destructible_v<or_monostate<T>>) {
      if (has_value()) {
        value_.destroy();
      }
    }
  }

 private:
  manual<T> value_;
};

}  // namespace skua::detail

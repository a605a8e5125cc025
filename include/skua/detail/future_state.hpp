#pragma once

// What a future and its producer share. state_word.hpp has the protocol between them.

#include <concepts>
#include <cstdint>
#include <exception>
#include <memory>
#include <skua/detail/export.hpp>
#include <skua/detail/job.hpp>
#include <skua/detail/manual.hpp>
#include <skua/detail/pooled.hpp>
#include <skua/detail/runner.hpp>
#include <skua/detail/share_count.hpp>
#include <skua/detail/state_word.hpp>
#include <skua/duration.hpp>
#include <skua/options.hpp>
#include <type_traits>
#include <utility>

namespace skua::detail {

// The pool id of a state that belongs to no pool.
inline constexpr std::uint32_t no_pool = 0;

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
  bool borrow() noexcept { return shares_.borrow(); }

  void give_back() noexcept {
    if (shares_.give_back()) {
      release_state{}(state_);
    }
  }

  // Trades the claimer's share for the state itself. Null if it is borrowed.
  state_handle<> take() noexcept {
    return state_handle<>(shares_.give_back_if_last() ? state_ : nullptr);
  }

 private:
  state_base* state_ = nullptr;
  share_count<unsigned> shares_{1};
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
  bool continue_with(continuation& next) noexcept { return word_.continue_with(link_.next, next); }

  [[nodiscard]] bool has_value() const noexcept { return word_.has_value(); }

  // These two are for a ready state with no value.
  [[noreturn]] void throw_error();
  [[noreturn]] void throw_error_and_keep_it();

  void release() noexcept {
    if (word_.consumer_leaves()) {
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
  void defer() noexcept { word_.preset(state_bit::deferred); }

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
    word_.preset(state_bit::claimed);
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
  bool claim() noexcept;
  void leave() noexcept;
  void fail_quietly(std::exception_ptr error) noexcept;

  // As state_word::meet().
  bool meet() noexcept { return word_.meet(); }

 private:
  bool wait_slowly(deadline limit);
  void perform(runner* here) noexcept;
  void skip(runner* here) noexcept;
  void do_for_consumer(runner& here) noexcept;
  state_handle<> cancel_claimed() noexcept;
  void give_up_place(runner* here) noexcept;
  state_base* finish(bool is_producer) noexcept;
  void finish_for_consumer() noexcept;
  void report_unread_error() noexcept;

  state_word<> word_;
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

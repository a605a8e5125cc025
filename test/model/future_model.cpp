// A future's state around the shipped word and share count: its task runs once or is cancelled, its
// waiters wake and see the result, its continuation is called once, and it is freed once, by the
// last thread to touch it.
//
// The state below calls them as src/future does, function by function.

#include <array>
#include <optional>

#include "parts.hpp"
#include "shipped.hpp"

namespace skua::model {
namespace {

using detail::continuation;
using word = detail::state_word<detail::basic_completion<model_sync>>;
using share_count = detail::share_count<unsigned, model_sync>;

class state {
 public:
  state() {
    captures_.write(1);
    value_.write(0);
  }

  // ---- The producer ----

  void run() {
    if (word_->claim(1)) {
      perform();
      finish(true);
    } else {
      leave();
    }
  }

  void cancel() {
    if (word_->claim_as_cancelled()) {
      discard();
      finish(true);
    } else {
      leave();
    }
  }

  // ---- The consumer ----

  void help() {
    if (word_->claim(2)) {
      perform();
      finish(false);
    }
  }

  void request_cancel() {
    asked_to_cancel_ = true;
    if (word_->claim_as_cancelled()) {
      discard();
      finish(false);
    } else if (!word_->has(detail::state_bit::never_started)) {
      return;
    }
    promised_no_run_ = true;
  }

  bool wait_until(detail::deadline limit) {
    bool done = word_->is_done();
    do {
      done = done || word_->sleep_until(limit);
    } while (!done && limit == detail::never);
    return done;
  }

  void get() {
    wait_until(detail::never);
    read();
  }

  void read() {
    expect(word_->is_done(), "the state is ready");
    expect(captures_.read() == 0, "the captures are destroyed before the state is ready");
    expect(word_->has_value() == ran_ && value_.read() == (ran_ ? 1 : 0),
           "the result is the task's");
  }

  void follow_with(continuation& next) {
    if (!word_->continue_with(next_, next)) {
      next.input_ready();
    }
  }

  void release() {
    if (word_->consumer_leaves()) {
      free();
    }
  }

  [[nodiscard]] bool has_value() const { return word_->has_value(); }
  [[nodiscard]] bool asked_to_cancel() const { return asked_to_cancel_; }

  void check() const {
    expect(!storage_, "the state is freed");
    expect(discarded_, "the task runs or is cancelled");
    expect(!(ran_ && promised_no_run_), "a task does not run if cancelling it succeeded");
  }

 private:
  void perform() {
    ran_ = true;
    value_.write(1);
    discard();
  }

  void discard() {
    expect(!discarded_, "one thread claims the task");
    discarded_ = true;
    captures_.write(0);
  }

  void finish(bool is_producer) {
    const auto [next, must_free] = word_->finish(next_, is_producer);
    if (must_free) {
      free();
    }
    if (next != nullptr) {
      next->input_ready();
    }
  }

  void leave() {
    if (word_->producer_leaves()) {
      free();
    }
  }

  // Relacy reports a later use of the word, and any use of the rest that is not ordered before
  // this.
  void free() {
    expect(storage_.has_value(), "the state is freed once");
    storage_.reset();
    captures_.write(-1);
    value_.write(-1);
    next_.write(nullptr);
  }

  std::optional<word> storage_{std::in_place};
  word* const word_ = &*storage_;
  basic_plain<continuation*> next_;
  plain captures_;
  plain value_;

  // The ledger.
  bool ran_ = false;
  bool discarded_ = false;
  bool asked_to_cancel_ = false;
  bool promised_no_run_ = false;
};

void produce(state& subject) { choose(2) == 0 ? subject.run() : subject.cancel(); }

// What a consumer may do before it waits, or instead.
void meddle(state& subject) {
  const unsigned way = choose(4);
  if (way == 1) {
    subject.help();
  } else if (way == 2) {
    subject.request_cancel();
  } else if (way == 3 && subject.wait_until(detail::deadline{})) {
    subject.read();
  }
}

class producer_and_consumer final : public scenario, continuation {
 public:
  void run(unsigned thread) override {
    if (thread == 0) {
      produce(state_);
      return;
    }
    const unsigned ending = choose(3);
    if (ending == 0) {
      note_.write(1);
      ++calls_due_;
      state_.follow_with(*this);
    }
    meddle(state_);
    if (ending == 1) {
      state_.get();
    }
    state_.release();
  }

  void check() override {
    state_.check();
    expect(calls_due_ == 0, "a continuation is called once");
  }

 private:
  // It does not touch the state: as after a cancelled then(), the consumer may have left.
  detail::state_base* input_ready() noexcept override {
    calls_due_ -= note_.read();
    return nullptr;
  }

  state state_;
  plain note_;
  int calls_due_ = 0;
};

// The input of a then(). The first consumer has claimed the task that follows it, and the others
// borrow it to help or wait, as the copies of a shared_future do.
class shared_consumers final : public scenario {
 public:
  void run(unsigned thread) override {
    if (thread == 0) {
      produce(state_);
    } else if (thread == 1 && choose(2) == 0 && shares_.give_back_if_last()) {
      state_.request_cancel();
      state_.release();
    } else if (thread == 1 || shares_.borrow()) {
      meddle(state_);
      if (choose(2) == 0) {
        state_.get();
      }
      if (shares_.give_back()) {
        state_.release();
      }
    }
  }

  void check() override { state_.check(); }

 private:
  state state_;
  share_count shares_{1};
};

// As any_of: a value in one input cancels the other, and the last to finish concludes.
class race_of_inputs final : public scenario, continuation {
 public:
  void run(unsigned thread) override {
    if (thread < inputs_.size()) {
      produce(inputs_.at(thread));
      return;
    }
    for (state& input : inputs_) {
      input.follow_with(*this);
    }
    for (bool done = false; !done;) {
      done = concluded_.sleep_until(detail::never);
    }
    for (state& input : inputs_) {
      input.release();
    }
  }

  void check() override {
    for (const state& input : inputs_) {
      input.check();
    }
  }

 private:
  detail::state_base* input_ready() noexcept override {
    if (inputs_.front().has_value()) {
      inputs_.back().request_cancel();
    }
    if (unfinished_.give_back()) {
      for (state& input : inputs_) {
        input.read();
      }
      concluded_.finish();
    }
    return nullptr;
  }

  std::array<state, 2> inputs_;
  share_count unfinished_{2};
  detail::basic_completion<model_sync> concluded_;
};

// As flatten_state: a request to cancel reaches the inner state, whenever the outer one gives it.
class cancelling_a_future_of_a_future final : public scenario, continuation {
 public:
  cancelling_a_future_of_a_future() { outer_.follow_with(*this); }

  void run(unsigned thread) override {
    if (thread == 0) {
      outer_.run();
    } else if (flat_.meet() && outer_.has_value()) {
      inner_.request_cancel();
    }
  }

  void check() override { expect(inner_.asked_to_cancel(), "the request is passed on"); }

 private:
  detail::state_base* input_ready() noexcept override {
    if (flat_.meet()) {
      inner_.request_cancel();
    }
    return nullptr;
  }

  state outer_;
  state inner_;
  word flat_;
};

}  // namespace

part future_part() {
  return {"future",
          {"completion.hpp", "state_word.hpp", "share_count.hpp"},
          {exhaustive<producer_and_consumer>("a producer and a consumer", 4),
           exhaustive<cancelling_a_future_of_a_future>("a future of a future is cancelled", 4),
           sampled<shared_consumers>("three consumers share a state", 4, 50'000),
           sampled<race_of_inputs>("two inputs race", 3, 30'000)}};
}

}  // namespace skua::model

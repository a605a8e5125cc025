#pragma once

// The inputs of when_all and when_any. They live as long as the combined state does, so that its
// consumer can always help or cancel them.

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <skua/detail/export.hpp>
#include <skua/detail/future_state.hpp>
#include <skua/detail/share_count.hpp>
#include <utility>
#include <vector>

namespace skua::detail {

class SKUA_API combination {
 public:
  combination(const combination&) = delete;
  combination& operator=(const combination&) = delete;

  // Add every input, then start. Neither can fail, so an input is never taken and then lost.
  void add(state_handle<> input) noexcept { inputs_.push_back(std::move(input)); }

  template <class T>
  [[nodiscard]] future_state<T>& state_at(std::size_t index) const noexcept {
    return static_cast<future_state<T>&>(*inputs_[index]);
  }

  [[nodiscard]] std::size_t size() const noexcept { return inputs_.size(); }
  void help_all() const noexcept;
  bool cancel_all() const noexcept;

 protected:
  explicit combination(std::size_t count) { inputs_.reserve(count); }
  ~combination();

  // Stores the result, once every input is ready. Returns the state to publish.
  virtual state_base* conclude() noexcept = 0;

  std::vector<state_handle<>> inputs_;
};

// Follows one input at a time, from the last to the first. Inputs tend to finish in order, so most
// are never followed, and no counter is shared.
class SKUA_API all_of : public combination, private continuation {
 public:
  void start() noexcept;

  // Null if every input has a value.
  [[nodiscard]] state_base* failure() const noexcept;

 protected:
  explicit all_of(std::size_t count) : combination(count), unseen_(count) {}
  ~all_of() = default;

 private:
  state_base* input_ready() noexcept override;

  std::size_t unseen_;
};

class SKUA_API any_of : public combination {
 public:
  void start() noexcept;

  // Null if some input has a value.
  [[nodiscard]] state_base* failure() const noexcept;
  [[nodiscard]] std::size_t winner() const noexcept {
    return winner_.load(std::memory_order_relaxed);
  }

 protected:
  // Throws std::invalid_argument if there are no inputs.
  explicit any_of(std::size_t count);
  ~any_of() = default;

 private:
  static constexpr std::size_t nobody = SIZE_MAX;

  struct link final : continuation {
    any_of* owner = nullptr;
    state_base* input_ready() noexcept override;
  };

  std::vector<link> links_;
  std::atomic<std::size_t> winner_{nobody};  // unfinished_ publishes it
  share_count<std::size_t> unfinished_;
};

// `Gather` makes the result from a combination that has not failed.
template <class T, std::derived_from<combination> Rule, std::invocable<const Rule&> Gather>
class combined_state final : public future_state<T>, public Rule {
 public:
  combined_state(std::uint32_t pool, std::size_t count)
      : future_state<T>(state_base::passive{}, pool), Rule(count) {}

 private:
  state_base* conclude() noexcept override {
    try {
      if (state_base* cause = this->failure()) {
        this->fail_as(*cause);
      } else {
        this->store([this] { return Gather{}(static_cast<const Rule&>(*this)); });
      }
    } catch (...) {
      this->fail(std::current_exception());
    }
    return this;
  }

  void help_inputs() noexcept override { this->help_all(); }
  bool ask_to_stop() noexcept override { return this->cancel_all(); }
};

}  // namespace skua::detail

#include <algorithm>
#include <skua/detail/combination.hpp>
#include <stdexcept>
#include <utility>

namespace skua::detail {

combination::~combination() {
  for (state_handle<>& input : inputs_) {
    state_base::release_nested(std::move(input));
  }
}

void combination::help_all() const noexcept {
  for (const state_handle<>& input : inputs_) {
    input->help();
  }
}

bool combination::cancel_all() const noexcept {
  bool none_starts = true;
  for (const state_handle<>& input : inputs_) {
    none_starts = input->request_cancel() && none_starts;
  }
  return none_starts;
}

void all_of::start() noexcept {
  if (state_base* finished = input_ready()) {
    finished->publish();
  }
}

state_base* all_of::input_ready() noexcept {
  while (unseen_ > 0) {
    state_base& input = *inputs_[--unseen_];
    if (!input.ready() && input.continue_with(*this)) {
      return nullptr;
    }
  }
  return conclude();
}

state_base* all_of::failure() const noexcept {
  const auto failed = std::ranges::find_if_not(inputs_, &state_base::has_value);
  return failed != inputs_.end() ? failed->get() : nullptr;
}

any_of::any_of(std::size_t count) : combination(count), links_(count), unfinished_(count) {
  if (count == 0) {
    throw std::invalid_argument("skua: when_any has no inputs");
  }
}

void any_of::start() noexcept {
  for (std::size_t i = 0; i < links_.size(); ++i) {
    links_[i].owner = this;
    state_base* finished = inputs_[i]->continue_with(links_[i]) ? nullptr : links_[i].input_ready();
    if (finished != nullptr) {
      finished->publish();
    }
  }
}

// The winner counts itself out last, which keeps the state alive while it cancels the rest.
state_base* any_of::link::input_ready() noexcept {
  any_of& race = *owner;
  const auto index = static_cast<std::size_t>(this - race.links_.data());
  std::size_t first = nobody;
  if (race.inputs_[index]->has_value() &&
      race.winner_.compare_exchange_strong(first, index, std::memory_order_relaxed)) {
    race.cancel_all();
  }
  return race.unfinished_.give_back() ? race.conclude() : nullptr;
}

state_base* any_of::failure() const noexcept {
  return winner() == nobody ? inputs_.front().get() : nullptr;
}

}  // namespace skua::detail

#pragma once

// when_all and when_any. Each is ready only when no input is still running, and belongs to the pool
// of its first input that has one. An exception that the result does not carry goes to on_error.
// If an input is not valid, they throw std::future_error.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <skua/detail/combination.hpp>
#include <skua/detail/manual.hpp>
#include <skua/future.hpp>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace skua {

template <class T>
struct when_any_result {
  std::size_t index;
  detail::or_monostate<T> value;
};

namespace detail {

template <class T>
using vector_element = std::conditional_t<std::is_reference_v<T>,
                                          std::reference_wrapper<std::remove_reference_t<T>>, T>;

template <class T>
using all_values =
    std::conditional_t<std::is_void_v<T>, void, std::vector<vector_element<or_monostate<T>>>>;

template <class T>
or_monostate<T>&& take_input(const combination& inputs, std::size_t index) {
  return std::forward<or_monostate<T>>(inputs.state_at<T>(index).value());
}

template <class T>
struct gather_vector {
  all_values<T> operator()([[maybe_unused]] const all_of& inputs) const {
    if constexpr (!std::is_void_v<T>) {
      all_values<T> values;
      values.reserve(inputs.size());
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        values.push_back(take_input<T>(inputs, i));
      }
      return values;
    }
  }
};

template <class... Ts>
struct gather_tuple {
  std::tuple<or_monostate<Ts>...> operator()([[maybe_unused]] const all_of& inputs) const {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return std::tuple<or_monostate<Ts>...>(take_input<Ts>(inputs, I)...);
    }(std::index_sequence_for<Ts...>{});
  }
};

template <class T>
struct gather_winner {
  when_any_result<T> operator()(const any_of& inputs) const {
    return {inputs.winner(), take_input<T>(inputs, inputs.winner())};
  }
};

// `for_each` calls its argument with each input future.
template <class Rule, class Gather, class ForEach>
auto combine(std::size_t count, ForEach for_each) {
  std::uint32_t pool = no_pool;
  for_each([&](const auto& input) {
    const std::uint32_t own = future_access::state_of(input).pool_id();
    pool = pool != no_pool ? pool : own;
  });
  auto* state = new combined_state<std::invoke_result_t<Gather, Rule&>, Rule, Gather>(pool, count);
  auto result = future_access::adopt(state);
  for_each([&](auto& input) { state->add(future_access::detach(input)); });
  state->start();
  return result;
}

template <class Rule, class Gather, class T>
auto combine(std::vector<future<T>>& inputs) {
  return combine<Rule, Gather>(inputs.size(), [&](auto act) {
    for (future<T>& input : inputs) {
      act(input);
    }
  });
}

}  // namespace detail

// The values in order, or the first input's error. Futures of void give a future of void.
template <class T>
future<detail::all_values<T>> when_all(std::vector<future<T>> inputs) {
  return detail::combine<detail::all_of, detail::gather_vector<T>>(inputs);
}

// The values as a tuple, with std::monostate for void.
template <class... Ts>
future<std::tuple<detail::or_monostate<Ts>...>> when_all(future<Ts>... inputs) {
  return detail::combine<detail::all_of, detail::gather_tuple<Ts...>>(
      sizeof...(Ts), [&]([[maybe_unused]] auto act) { (act(inputs), ...); });
}

// The first success, which cancels the rest. If all fail, the first input's error. Throws
// std::invalid_argument if there are no inputs.
template <class T>
future<when_any_result<T>> when_any(std::vector<future<T>> inputs) {
  return detail::combine<detail::any_of, detail::gather_winner<T>>(inputs);
}

}  // namespace skua

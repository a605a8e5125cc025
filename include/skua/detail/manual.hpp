#pragma once

// Storage for what a function returned, be it a value, a reference or nothing.

#include <concepts>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>
#include <variant>

namespace skua::detail {

template <class T>
using or_monostate = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

// Calls the function, and gives std::monostate in place of void.
template <class T, std::invocable Make>
[[gnu::always_inline]] inline or_monostate<T> value_of(Make&& make) {
  if constexpr (std::is_void_v<T>) {
    std::forward<Make>(make)();
    return {};
  } else {
    return std::forward<Make>(make)();
  }
}

// Room for a T that costs nothing until it is used. Its owner knows whether it is filled.
template <class T>
class manual {
 public:
  manual() noexcept {}  // NOLINT(modernize-use-equals-default): the union would delete it
  manual(const manual&) = delete;
  manual& operator=(const manual&) = delete;
  ~manual() {}  // NOLINT(modernize-use-equals-default)

  template <std::invocable Make>
  void fill(Make&& make) {
    ::new (static_cast<void*>(&held)) box{detail::value_of<T>(std::forward<Make>(make))};
  }

  or_monostate<T>& get() noexcept { return held.value; }
  void destroy() noexcept { held.~box(); }

  // Destroys the value when it goes out of scope.
  struct emptier {
    manual& filled;
    ~emptier() { filled.destroy(); }
  };

  // Moves the value out, and leaves the room empty.
  or_monostate<T> extract() {
    const emptier guard{*this};
    return std::forward<or_monostate<T>>(held.value);
  }

 private:
  struct box {
    or_monostate<T> value;
  };

  union {
    box held;
  };
};

}  // namespace skua::detail

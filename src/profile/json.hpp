#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace skua::detail::profile {

// Nanoseconds that are written as microseconds, the unit of trace events.
struct microseconds {
  std::uint64_t nanoseconds;
};

// Text that is JSON already.
struct verbatim {
  std::string_view text;
};

// Writes JSON on one line, whatever the locale. It places the commas.
class json {
 public:
  // Bytes that are not UTF-8 become U+FFFD.
  void value(std::string_view text);
  void value(double number);
  void value(microseconds time);
  void value(verbatim ready) { next() += ready.text; }
  void value(std::nullopt_t) { next() += "null"; }

  template <std::unsigned_integral Number>
  void value(Number number) {
    if constexpr (std::same_as<Number, bool>) {
      next() += number ? "true" : "false";
    } else {
      next() += std::to_string(number);
    }
  }

  template <class T>
  void value(const std::optional<T>& maybe) {
    maybe ? value(*maybe) : value(std::nullopt);
  }

  // The name needs no escaping.
  json& key(std::string_view name) {
    next().append(1, '"').append(name).append("\":");
    needs_comma_ = false;
    return *this;
  }

  template <class T>
  json& field(std::string_view name, const T& content) {
    key(name).value(content);
    return *this;
  }

  template <std::invocable Body>
  void object(Body body) {
    nest('{', body, '}');
  }

  template <std::invocable Body>
  void array(Body body) {
    nest('[', body, ']');
  }

  template <class Range, class Write>
  void objects(const Range& items, Write write) {
    array([&] {
      for (const auto& item : items) {
        object([&] { write(item); });
      }
    });
  }

  // The next value goes on a line of its own, after a comma.
  void break_line() {
    text_ += ",\n";
    needs_comma_ = false;
  }

  [[nodiscard]] std::string take() { return std::move(text_); }

 private:
  std::string& next() { return std::exchange(needs_comma_, true) ? text_ += ',' : text_; }

  template <class Body>
  void nest(char opening, Body& body, char closing) {
    next() += opening;
    needs_comma_ = false;
    body();
    text_ += closing;
    needs_comma_ = true;
  }

  std::string text_;
  bool needs_comma_ = false;
};

template <class T>
std::optional<T> null_unless(bool known, T content) {
  return known ? std::optional(std::move(content)) : std::nullopt;
}

}  // namespace skua::detail::profile

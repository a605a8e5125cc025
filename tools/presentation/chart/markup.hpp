#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace skua::chart {

/// HTML or SVG. A string becomes markup only by being escaped, so no name can turn into a tag.
class markup {
 public:
  using attributes = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  markup() = default;
  markup(const std::string& text);
  markup(const char* text) : markup(std::string(text)) {}

  /// For source that is part of the program.
  static markup verbatim(std::string source);

  markup& operator+=(const markup& more) {
    source_ += more.source_;
    return *this;
  }
  friend markup operator+(markup left, const markup& right) { return std::move(left += right); }

  const std::string& source() const { return source_; }

 private:
  std::string source_;
};

markup element(std::string_view tag, markup::attributes attributes, const markup& content = {});

}  // namespace skua::chart

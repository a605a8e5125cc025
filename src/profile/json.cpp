#include "profile/json.hpp"

#include <array>
#include <charconv>
#include <cstddef>

namespace skua::detail::profile {
namespace {

// The length of the character of several bytes that starts the text, or 0 if it is not valid UTF-8.
std::size_t sequence_length(std::string_view text) {
  const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(text[index]); };
  const unsigned lead = byte(0);
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) {
    return 0;
  }
  // The second byte's range rules out overlong forms, surrogates and what lies past U+10FFFF.
  const unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  bool valid = byte(1) >= lowest && byte(1) <= highest;
  for (std::size_t index = 2; index < length; ++index) {
    valid = valid && (byte(index) & 0xC0U) == 0x80;
  }
  return valid ? length : 0;
}

}  // namespace

void json::value(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  next() += '"';
  while (!text.empty()) {
    const auto first = static_cast<unsigned char>(text.front());
    const std::size_t length = first < 0x80 ? 1 : sequence_length(text);
    if (length == 0) {
      text_ += "\\ufffd";
    } else if (first < ' ' || first == '"' || first == '\\') {
      text_.append("\\u00").append({digits[first / 16U], digits[first % 16U]});
    } else {
      text_ += text.substr(0, length);
    }
    text.remove_prefix(length != 0 ? length : 1);
  }
  text_ += '"';
}

void json::value(double number) {
  std::array<char, 32> digits{};
  next().append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

void json::value(microseconds time) {
  value(time.nanoseconds / 1000);
  std::string fraction = std::to_string(1000 + (time.nanoseconds % 1000));
  fraction.front() = '.';
  text_ += fraction;
}

}  // namespace skua::detail::profile

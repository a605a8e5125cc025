#include "printable.hpp"

#include <algorithm>
#include <bit>

namespace skua::inline presentation {
namespace {

bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto first = static_cast<unsigned char>(text.front());
    const int ones = std::countl_one(first);
    const std::string_view letter = text.substr(0, static_cast<std::size_t>(std::max(ones, 1)));
    char32_t code = first & (0xFFU >> ones);
    for (const char byte : letter.substr(1)) {
      code = code << 6 | (static_cast<unsigned char>(byte) & 0x3FU);
    }
    if (is_control(code)) {
      result += "\\u";
      for (int shift = 12; shift >= 0; shift -= 4) {
        result += "0123456789abcdef"[code >> shift & 0xF];
      }
    } else {
      result += letter;
    }
    text.remove_prefix(letter.size());
  }
  return result;
}

}  // namespace skua::inline presentation

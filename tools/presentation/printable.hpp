#pragma once

#include <string>
#include <string_view>

namespace skua::inline presentation {

/// Spells out, as `\u001b`, each character of UTF-8 text that would move a terminal's cursor, break
/// a line or turn the text around it backwards.
std::string printable(std::string_view text);

}  // namespace skua::inline presentation

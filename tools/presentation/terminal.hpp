#pragma once

// Text for a terminal. Whatever goes in comes out printable.

#include <string>

#include "table.hpp"

namespace skua::inline presentation {

/// Wraps the words, and lines them up after `lead`.
std::string paragraph(const std::string& lead, const std::string& text);

/// Labels come last, where a long path or a wide letter moves no column.
std::string terminal_table(table shown);

}  // namespace skua::inline presentation

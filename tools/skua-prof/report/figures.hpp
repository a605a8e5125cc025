#pragma once

#include "chart/markup.hpp"
#include "recording.hpp"

namespace skua::prof {

/// A pool's charts, each in its frame.
chart::markup figures(const pool& one, const std::vector<slice>& slices);

}  // namespace skua::prof

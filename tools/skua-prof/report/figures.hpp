#pragma once

#include "chart/markup.hpp"
#include "recording.hpp"

namespace skua::prof {

/// A chart or table in its frame.
chart::markup figure(const std::string& title, const std::string& caption,
                     const chart::markup& drawn = {});

/// A pool's charts, each in its frame.
chart::markup figures(const pool& one, const std::vector<slice>& slices);

}  // namespace skua::prof

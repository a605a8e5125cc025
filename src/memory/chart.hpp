#pragma once

// A batch that comes from another thread is in that thread's cache, and a walk along its list would
// wait for each line in turn. So the giver charts it: some blocks get a second link, to the middle
// of what follows them, and the taker walks many stretches of the list side by side.

#include <cstddef>

#include "memory/depot.hpp"

namespace skua::detail {

// The batch's list may be longer than its count.
void draw_chart(batch blocks, std::size_t size_class) noexcept;

// Brings a charted batch to this core.
void prefetch_by_chart(batch blocks, std::size_t size_class) noexcept;

}  // namespace skua::detail

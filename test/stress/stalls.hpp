#pragma once

#include <cstdint>

namespace skua::stress {

/// From now on, threads yield, spin or sleep at the traced code addresses that the seed picks. Over
/// many seeds, that holds each race window open, with no hook in the library's source.
void choose_stalls(std::uint64_t seed);

/// Holds the next thread that stalls for longer, so that what the caller does next falls inside
/// that window. It returns as that stall begins, or soon if there is none.
void await_stall();

}  // namespace skua::stress

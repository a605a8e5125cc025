#pragma once

#include <cstdint>

namespace skua::stress {

/// From now on, threads yield, spin or sleep at the traced code addresses that the seed picks. Over
/// many seeds, that holds each race window open, with no hook in the library's source.
void choose_stalls(std::uint64_t seed);

/// Holds the next thread that stalls for longer, so that what the caller does next falls inside
/// that window. It returns as that stall begins, or soon if there is none.
void await_stall();

/// As await_stall(), for a stall of a thread that has volunteered. That finds a window among the
/// few calls of a producer, which the workers' many would hide.
void await_volunteers_stall();

/// The calling thread volunteers, after passing over this many stalls.
void volunteer(std::uint32_t stalls_to_pass);

}  // namespace skua::stress

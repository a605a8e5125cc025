#pragma once

// The allocator behind skua/detail/pooled.hpp. Blocks are cut from slabs, and travel between
// threads in batches through a depot. It serves the whole process, as futures outlive pools.

#include <skua/detail/export.hpp>

namespace skua::detail {

// True if enough has been mapped, or freed, since the last trim to make another worthwhile.
SKUA_API bool allocator_needs_trim() noexcept;

// Gives the system every slab whose blocks are all in the depot or in this thread's lists.
SKUA_API void trim_allocator() noexcept;

// The calling thread promises to call trim_allocator() when it is idle. Any other thread trims as
// it frees, once most of the memory is free.
SKUA_API void trim_when_idle() noexcept;

// Any block in this thread's cache would keep a trim by another thread from unmapping its slab.
SKUA_API void give_up_cached_blocks() noexcept;

}  // namespace skua::detail

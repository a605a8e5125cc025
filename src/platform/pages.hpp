#pragma once

// Memory straight from the OS. Unlike what malloc frees, it surely goes back.

#include <cstddef>

namespace skua::platform {

// Both throw std::bad_alloc.
void* map_pages(std::size_t size);
// Aligned to its size, which is a power of two and a multiple of the page size.
void* map_aligned_pages(std::size_t size);

// Takes the whole of what one of those gave.
void unmap_pages(void* memory, std::size_t size) noexcept;

}  // namespace skua::platform

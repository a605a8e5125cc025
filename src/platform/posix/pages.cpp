#include "platform/pages.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace skua::platform {

void* map_pages(std::size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) {
    throw std::bad_alloc();
  }
  return memory;
}

void* map_aligned_pages(std::size_t size) {
  // Linux maps downwards, so keeping the highest aligned part lets neighbours merge into one area.
  auto* wide = static_cast<char*>(map_pages(2 * size));
  const std::size_t above = reinterpret_cast<std::uintptr_t>(wide) % size;
  char* kept = wide + (size - above);
  unmap_pages(wide, size - above);
  if (above != 0) {
    unmap_pages(kept + size, above);
  }
#ifdef MADV_POPULATE_WRITE
  madvise(kept, size, MADV_POPULATE_WRITE);  // one call in place of a fault for each page
#endif
  return kept;
}

void unmap_pages(void* memory, std::size_t size) noexcept { munmap(memory, size); }

}  // namespace skua::platform

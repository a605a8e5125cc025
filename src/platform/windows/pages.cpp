#include "platform/pages.hpp"

#include <windows.h>

#include <cstdint>
#include <new>

namespace skua::platform {
namespace {

// Every reservation is aligned to this.
constexpr std::size_t granularity = 64 * std::size_t{1024};

void* allocate(void* address, std::size_t size, DWORD how) {
  void* memory = VirtualAlloc(address, size, how, PAGE_READWRITE);
  if (memory == nullptr) {
    unmap_pages(address, size);
    throw std::bad_alloc();
  }
  return memory;
}

}  // namespace

void* map_pages(std::size_t size) { return allocate(nullptr, size, MEM_RESERVE | MEM_COMMIT); }

void* map_aligned_pages(std::size_t size) {
  if (size <= granularity) {
    return map_pages(size);
  }
  // A reservation cannot be trimmed, but only its committed part costs memory.
  auto* wide = static_cast<char*>(allocate(nullptr, 2 * size, MEM_RESERVE));
  return allocate(wide + (size - (reinterpret_cast<std::uintptr_t>(wide) % size)), size,
                  MEM_COMMIT);
}

void unmap_pages(void* memory, std::size_t /*size*/) noexcept {
  MEMORY_BASIC_INFORMATION region{};
  if (memory != nullptr && VirtualQuery(memory, &region, sizeof region) != 0) {
    VirtualFree(region.AllocationBase, 0, MEM_RELEASE);
  }
}

}  // namespace skua::platform

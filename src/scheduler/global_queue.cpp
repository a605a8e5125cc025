#include "scheduler/global_queue.hpp"

#include <cstddef>
#include <new>
#include <skua/detail/sync.hpp>

namespace skua::detail {
namespace {

// moodycamel does not say how much it frees.
struct alignas(std::max_align_t) size_prefix {
  std::size_t total;
};

}  // namespace

void* global_queue::traits::malloc(std::size_t size) noexcept {
  const std::size_t total = sizeof(size_prefix) + size;
  try {
    return ::new (native_sync::allocate(total)) size_prefix{total} + 1;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void global_queue::traits::free(void* memory) noexcept {
  if (memory != nullptr) {
    size_prefix* prefix = static_cast<size_prefix*>(memory) - 1;
    native_sync::deallocate(prefix, prefix->total);
  }
}

}  // namespace skua::detail

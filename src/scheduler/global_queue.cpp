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

bool global_queue::push_to_new_home(tokens& own, job* work) noexcept {
  const std::size_t number = producers_.fetch_add(1, std::memory_order_relaxed);
  own.home_ = static_cast<std::uint8_t>(number / producers_per_shard % most_shards);
  return queues_[own.home_]->push(own.each_[index(lane::normal)], slot(work));
}

// Each shard goes first in turn, so a busy one cannot starve a quiet one.
std::size_t global_queue::pop_from_shards(tokens& own, std::span<job*> jobs,
                                          reach how_far) noexcept {
  const std::size_t count = shards();
  for (std::size_t left = how_far == reach::nearby ? 1 : count; left > 0; --left) {
    own.next_ = static_cast<std::uint8_t>((own.next_ + 1U) % count);
    if (const std::size_t taken = pop_from(own.next_, own, jobs)) {
      own.fruitful_ = own.next_;
      return taken;
    }
  }
  const bool tried = how_far == reach::everywhere || own.fruitful_ == own.next_;
  return tried ? 0 : pop_from(own.fruitful_, own, jobs);
}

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

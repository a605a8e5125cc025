#include <atomic>
#include <chrono>
#include <skua/detail/sync.hpp>
#include <thread>

#include "platform/process_fence.hpp"

// ThreadSanitizer does not model fences, and GCC warns of that. No data depends on these: they only
// decide who sees whose flag.
#if defined(__SANITIZE_THREAD__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wtsan"
#endif

namespace skua::detail {

constinit std::atomic<bool> os_has_heavy_fence{false};

namespace {

constinit std::atomic<bool> registered{false};

// This runs before the program's initialisers can make a static pool. So no fence is under way as
// the flags change, and registering takes microseconds, not the milliseconds it does among threads.
[[gnu::constructor(101)]] void register_at_load() {
  registered = platform::enable_process_fence();
  os_has_heavy_fence = registered.load();
}

// A sandbox that the program enters later can take membarrier away. Every thread then changes to
// full fences, and this waits far longer than any store from before can stay unseen.
void change_to_full_fences() {
  [[maybe_unused]] static const bool settled = [] {
    os_has_heavy_fence.store(false);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return true;
  }();
}

}  // namespace

void native_sync::outlined_fence() noexcept { std::atomic_thread_fence(std::memory_order_seq_cst); }

void native_sync::heavy_fence() noexcept {
  full_fence();
  if (registered && !platform::process_fence()) {
    change_to_full_fences();
  }
  full_fence();
}

void native_sync::yield() noexcept { std::this_thread::yield(); }

}  // namespace skua::detail

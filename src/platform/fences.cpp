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

// Registering takes microseconds while the process has one thread and milliseconds later, so it is
// done at load time. Until then, both sides use a full fence.
constinit std::atomic<bool> registered{false};

[[maybe_unused]] const bool asked_at_load = [] {
  const bool granted = platform::enable_process_fence();
  registered.store(granted);  // first, so that no light fence goes without its heavy one
  os_has_heavy_fence.store(granted);
  return granted;
}();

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

#include <mutex>
#include <skua/detail/adapter_support.hpp>
#include <skua/detail/submission.hpp>

#include "pool/pool_core.hpp"

namespace skua::detail {

std::shared_ptr<void> hold(scheduler& pool) {
  if (!pool.add_hold_if_held()) {
    const submission entry(pool, request::continuation);
    if (!entry.admitted()) {
      return nullptr;
    }
    pool.add_hold();
  }
  return {&pool, [alive = pool.shared_from_this()](void*) { alive->release_hold(); }};
}

void* attachment_of(scheduler& pool, std::shared_ptr<void> (*make)(scheduler&)) {
  pool_core& core = core_of(pool);
  if (!core.attached.load(std::memory_order_acquire)) [[unlikely]] {
    const std::lock_guard lock(core.attaching);
    if (core.attachment == nullptr) {
      core.attachment = make(pool);
    }
    core.attached.store(true, std::memory_order_release);
  }
  return core.attachment.get();
}

}  // namespace skua::detail

#include <exception>
#include <mutex>
#include <skua/detail/adapter_support.hpp>
#include <skua/detail/submission.hpp>
#include <skua/errors.hpp>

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

void refuse_held(scheduler& pool, bool has_late_hold) {
  if (pool.add_hold_if_held()) {
    pool.release_hold();
  } else if (!has_late_hold) {
    throw rejected_error(rejection::shut_down);
  }
  if (!pool.has(pool_flag::cancelling)) {
    pool.report(std::make_exception_ptr(rejected_error(rejection::shut_down)));
  }
}

void* attachment_of(scheduler& pool, std::shared_ptr<void> (*make)(scheduler&)) {
  pool_core& core = core_of(pool);
  if (!core.attached.load(std::memory_order_acquire)) [[unlikely]] {
    const std::scoped_lock lock(core.attaching);
    if (core.attachment == nullptr) {
      core.attachment = make(pool);
    }
    core.attached.store(true, std::memory_order_release);
  }
  return core.attachment.get();
}

}  // namespace skua::detail

#pragma once

#include <skua/detail/export.hpp>
#include <skua/detail/runner.hpp>
#include <stop_token>

namespace skua::detail {

// For its scope, the pool's shutdown_now() also stops a task's own source. A std::stop_callback
// would do, but its destructor waits on a std::binary_semaphore, which MinGW can fail to wake.
class SKUA_API stop_link {
 public:
  stop_link(const runner& here, std::stop_source& source) noexcept;
  stop_link(const stop_link&) = delete;
  stop_link& operator=(const stop_link&) = delete;
  ~stop_link();

 private:
  friend class stop_relay;

  scheduler& pool_;
  std::stop_source& source_;
  // The relay's mutex guards these, and changes them even in a const link.
  mutable const stop_link* next_ = nullptr;
  mutable const stop_link** listed_at_ = nullptr;
};

}  // namespace skua::detail

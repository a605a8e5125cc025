#pragma once

#include <cstddef>
#include <optional>
#include <skua/detail/export.hpp>
#include <skua/detail/runner.hpp>
#include <span>
#include <stop_token>

namespace skua::detail {

// For its scope, the pool's shutdown_now() also stops a task's own source. A std::stop_callback
// would do, but its destructor waits on a std::binary_semaphore, which MinGW can fail to wake.
class SKUA_API stop_link {
 public:
  stop_link(runner& here, std::stop_source& source) noexcept;
  stop_link(const stop_link&) = delete;
  stop_link& operator=(const stop_link&) = delete;
  ~stop_link();

  // Stops the pool's source and each linked one. Their callbacks run here, with no lock held.
  static void stop_all(scheduler& pool) noexcept;

 private:
  static std::size_t find_unstopped(scheduler& pool,
                                    std::span<std::optional<std::stop_source>> found) noexcept;

  runner& here_;
  std::stop_source& source_;
  const stop_link* outer_ = nullptr;
};

}  // namespace skua::detail

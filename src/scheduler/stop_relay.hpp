#pragma once

// A pool's stop source, and the links to those of its running tasks. A link is either listed before
// the relay is stopped, or stops its own source. Any thread may call anything.

#include <mutex>
#include <skua/detail/stop_link.hpp>
#include <stop_token>

namespace skua::detail {

class stop_relay {
 public:
  [[nodiscard]] std::stop_token get_token() const noexcept { return source_.get_token(); }

  // The tasks' callbacks run here, with no lock held.
  void request_stop() noexcept;

  // False if it is too late.
  [[nodiscard]] bool add(const stop_link& link) noexcept;
  void remove(const stop_link& link) noexcept;

 private:
  static void unlist(const stop_link& link) noexcept;

  std::stop_source source_;
  std::mutex mutex_;
  const stop_link* first_ = nullptr;
};

}  // namespace skua::detail

#pragma once

#include <cstdint>
#include <skua/detail/export.hpp>
#include <stdexcept>

namespace skua {

enum class rejection : std::uint8_t { full, shut_down };

// The pool refused a task.
class SKUA_API rejected_error : public std::runtime_error {
 public:
  explicit rejected_error(rejection reason);

  [[nodiscard]] rejection reason() const noexcept { return reason_; }

 private:
  rejection reason_;
};

// The task was cancelled before it started.
class SKUA_API cancelled_error : public std::runtime_error {
 public:
  cancelled_error();
};

}  // namespace skua

#include <exception>
#include <skua/detail/shared_error.hpp>

#include "platform/sanitizers.hpp"

namespace skua::detail {

void drop_unseen(std::exception_ptr& error) noexcept {
  platform::ordered_by_fences([&] { return static_cast<bool>(error = nullptr); });
}

void outlast_handler([[maybe_unused]] const std::exception_ptr& error) noexcept {
  if constexpr (platform::thread_sanitizer) {
    struct keeper {
      ~keeper() { drop_unseen(kept); }
      std::exception_ptr kept;
    };
    static thread_local keeper own;
    drop_unseen(own.kept);
    own.kept = error;
  }
}

}  // namespace skua::detail

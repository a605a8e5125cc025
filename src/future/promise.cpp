#include <exception>
#include <skua/promise.hpp>
#include <utility>

#include "platform/sanitizers.hpp"

namespace skua::detail {

// ThreadSanitizer cannot see libstdc++ count an exception's owners. If the handler that set a
// promise were the last, freeing the exception would seem to race with the thread that read it. So
// the thread keeps it until it sets another or ends, and lets go of it unseen.
void hide_last_release([[maybe_unused]] const std::exception_ptr& error) noexcept {
  if constexpr (platform::thread_sanitizer) {
    struct keeper {
      ~keeper() { keep(nullptr); }

      void keep(const std::exception_ptr& next) noexcept {
        platform::ordered_by_fences([&] { return static_cast<bool>(kept = next); });
      }

      std::exception_ptr kept;
    };
    if (error == std::current_exception()) {
      static thread_local keeper own;
      own.keep(error);
    }
  }
}

}  // namespace skua::detail

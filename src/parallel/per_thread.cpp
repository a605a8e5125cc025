#include <array>
#include <atomic>
#include <skua/per_thread.hpp>

namespace skua::detail {

std::uint64_t new_serial() noexcept {
  static constinit std::atomic<std::uint64_t> last{0};
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

std::uint64_t thread_serial() noexcept {
  static constinit std::atomic<std::uint64_t> last{0};
  static thread_local const std::uint64_t own = last.fetch_add(1, std::memory_order_relaxed) + 1;
  return own;
}

recent_local& recent_local_for(std::uint64_t owner) noexcept {
  static constinit thread_local std::array<recent_local, 16> recent{};
  return recent[owner % recent.size()];
}

}  // namespace skua::detail

#include <array>
#include <atomic>
#include <skua/per_thread.hpp>

namespace skua::detail {

std::uint64_t new_local_owner() noexcept {
  static constinit std::atomic<std::uint64_t> last{0};
  return ++last;
}

recent_local& recent_local_for(std::uint64_t owner) noexcept {
  static constinit thread_local std::array<recent_local, 16> recent{};
  return recent[owner % recent.size()];
}

}  // namespace skua::detail

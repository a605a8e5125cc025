#include <array>
#include <skua/per_thread.hpp>

namespace skua::detail {

recent_local& recent_local_for(std::uint64_t owner) noexcept {
  static constinit thread_local std::array<recent_local, 16> recent{};
  return recent[owner % recent.size()];
}

}  // namespace skua::detail

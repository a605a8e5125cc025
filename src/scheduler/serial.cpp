#include <atomic>
#include <skua/detail/serial.hpp>

namespace skua::detail {

// Each thread draws from a range of its own, so that this writes no shared line.
std::uint64_t new_serial() noexcept {
  constexpr std::uint64_t range = 1U << 12U;
  static constinit std::atomic<std::uint64_t> taken{0};
  static constinit thread_local std::uint64_t last = 0;
  if (last % range == 0) {
    last = taken.fetch_add(range, std::memory_order_relaxed);
  }
  return ++last;
}

std::uint64_t thread_serial() noexcept {
  static constinit std::atomic<std::uint64_t> last{0};
  static thread_local const std::uint64_t own = last.fetch_add(1, std::memory_order_relaxed) + 1;
  return own;
}

}  // namespace skua::detail

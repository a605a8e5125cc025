#include <skua/detail/completion.hpp>

#include "platform/futex.hpp"
#include "scheduler/waiting.hpp"

namespace skua::detail {

bool completion::wait_until(deadline limit) noexcept {
  return spin_then_sleep([&] { return is_done(); }, [&] { return sleep_until(limit); }, limit);
}

bool completion::sleep_until(deadline limit) noexcept {
  const std::uint32_t seen = set(sleeper) | sleeper;
  if ((seen & done) == 0) {
    platform::sleep_on(word_, seen, limit);
  }
  return is_done();
}

void completion::wake_sleepers(const std::atomic<std::uint32_t>* word) noexcept {
  platform::wake_all_on(word);
}

}  // namespace skua::detail

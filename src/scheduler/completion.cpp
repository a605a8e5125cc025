#include <skua/detail/completion.hpp>

#include "platform/futex.hpp"
#include "scheduler/waiting.hpp"

namespace skua::detail {

void futex_sync::sleep_on(const atomic<std::uint32_t>& word, std::uint32_t expected,
                          deadline limit) noexcept {
  platform::sleep_on(word, expected, limit);
}

void futex_sync::wake_all_on(const atomic<std::uint32_t>* word) noexcept {
  platform::wake_all_on(word);
}

bool completion::wait_until(deadline limit) noexcept {
  return spin_then_sleep([&] { return is_done(); }, [&] { return sleep_until(limit); }, limit);
}

}  // namespace skua::detail

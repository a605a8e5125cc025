// This file is neither traced nor sanitized, so a stall orders nothing for ThreadSanitizer. For the
// same reason it makes its system calls directly.

#include "stalls.hpp"

#include <linux/futex.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <ctime>

#include "dice.hpp"

namespace skua::stress {
namespace {

// Built-ins and a plain array, since the linker may take an inline function from a traced file.
template <class T>
T load(const T& shared) {
  return __atomic_load_n(&shared, __ATOMIC_RELAXED);
}

template <class T>
void store(T& shared, T value) {
  __atomic_store_n(&shared, value, __ATOMIC_RELAXED);
}

constexpr std::size_t visit_slots = 1024;

// An address is chosen if its product with the key is below the threshold.
std::uint64_t key = 0;
std::uint64_t threshold = 0;
std::uint64_t eagerness = 0;
std::uint64_t visits[visit_slots];

enum awaited : std::uint32_t { nobody, anybody, a_volunteer };
std::uint32_t stall_is_awaited = nobody;

constinit thread_local std::uint32_t stalls_until_volunteering = UINT32_MAX;
constinit thread_local bool stalling = false;

void sleep_for(long microseconds) {
  const timespec length{0, 1000 * microseconds};
  syscall(SYS_nanosleep, &length, nullptr);
}

void pause_as(dice& random) {
  const std::uint32_t wanted = load(stall_is_awaited);
  if (wanted == anybody || (wanted == a_volunteer && stalls_until_volunteering-- == 0)) {
    store<std::uint32_t>(stall_is_awaited, nobody);
    syscall(SYS_futex, &stall_is_awaited, FUTEX_WAKE_PRIVATE, 1);
    sleep_for(3000);
  } else if (random.one_in(8)) {
    syscall(SYS_sched_yield);
  } else if (random.one_in(2)) {
    for (std::uint32_t turns = random.magnitude(14); turns > 0; --turns) {
      asm volatile("");
    }
  } else {
    sleep_for(1 + static_cast<long>(random.magnitude(10)));
  }
}

void await_stall_of(std::uint32_t whom, long microseconds) {
  const timespec limit{0, 1000 * microseconds};
  store(stall_is_awaited, whom);
  syscall(SYS_futex, &stall_is_awaited, FUTEX_WAIT_PRIVATE, whom, &limit);
  store<std::uint32_t>(stall_is_awaited, nobody);
}

// The chance falls with each visit, so a hot address costs little more time than a cold one.
[[gnu::noinline]] void maybe_stall(std::uint64_t address) {
  if (stalling) {
    return;
  }
  stalling = true;
  std::uint64_t& slot = visits[address % visit_slots];
  const std::uint64_t visit = load(slot);
  store(slot, visit + 1);
  dice random(load(key) + address, visit);
  if (random.below(visit + load(eagerness)) < load(eagerness)) {
    const int error = errno;
    pause_as(random);
    errno = error;
  }
  stalling = false;
}

}  // namespace

void choose_stalls(std::uint64_t seed) {
  prctl(PR_SET_TIMERSLACK, 1000UL);  // or no sleep would be shorter than 50 microseconds
  dice random(seed, UINT64_MAX);
  // From one address in 16, seldom, to one in 1024, often.
  const std::uint32_t rarity = random.between(4, 10);
  store(key, random.next() | 1);
  store(threshold, random.one_in(8) ? 0 : UINT64_MAX >> rarity);
  store(eagerness, std::uint64_t{1} << (rarity - 4));
  for (std::uint64_t& slot : visits) {
    store(slot, std::uint64_t{0});
  }
}

void await_stall() { await_stall_of(anybody, 500); }

void await_volunteers_stall() { await_stall_of(a_volunteer, 3000); }

void volunteer(std::uint32_t stalls_to_pass) { stalls_until_volunteering = stalls_to_pass; }

// NOLINTNEXTLINE(readability-identifier-naming): the compiler calls it by this name
extern "C" void __sanitizer_cov_trace_pc() {
  // Relative, so that a seed picks the same code wherever the program is loaded.
  const std::uint64_t address = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)) -
                                reinterpret_cast<std::uintptr_t>(&choose_stalls);
  if (address * load(key) < load(threshold)) [[unlikely]] {
    maybe_stall(address);
  }
}

}  // namespace skua::stress

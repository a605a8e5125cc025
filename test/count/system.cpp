// The simulated machine's system calls. Each takes the place of the C library's function that its
// label names. The system's own declarations are not repeated, as they vary between versions.

#include <linux/futex.h>
#include <linux/membarrier.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <utility>

#include "machine.hpp"

namespace skua::count {

// NOLINTBEGIN(misc-use-internal-linkage): other files call them, by their labels
int read_clock(int which, timespec* time) asm("clock_gettime");
int count_cores() asm("get_nprocs");
int yield() asm("sched_yield");
long call_system(long number, long first, long second, long third,
                 const timespec* limit) asm("syscall");
int create_thread(std::size_t* handle, const void* attributes, void* (*body)(void*),
                  void* argument) asm("pthread_create");
int name_thread() asm("pthread_setname_np");
int pin_thread() asm("sched_setaffinity");
int lock(int* mutex) asm("pthread_mutex_lock");
int unlock(int* mutex) asm("pthread_mutex_unlock");
int start_static(int* guard) asm("__cxa_guard_acquire");
void finish_static(int* guard) asm("__cxa_guard_release");
// NOLINTEND(misc-use-internal-linkage)

namespace {

void heavy_fence() {
  static constinit nanoseconds busy_until{};
  ++counted.heavy_fences;
  busy_until = std::max(busy_until, now()) + cost::heavy_fence;
  spend(busy_until - now());
  interrupt_all();
}

void futex(const std::uint32_t* word, int operation, std::uint32_t value, const timespec* limit) {
  spend(cost::system_call);
  if (operation == FUTEX_WAKE_PRIVATE) {
    wake(word, value);
  } else if (*word == value) {
    sleep_on(word, limit != nullptr
                       ? std::chrono::seconds(limit->tv_sec) + nanoseconds(limit->tv_nsec)
                       : nanoseconds::max());
  }
}

}  // namespace

int read_clock(int /*which*/, timespec* time) {
  if (cores() != 0) {
    spend_alone(cost::clock);
  }
  const auto seconds = std::chrono::floor<std::chrono::seconds>(now());
  *time = {.tv_sec = seconds.count(), .tv_nsec = (now() - seconds).count()};
  return 0;
}

int count_cores() { return static_cast<int>(cores()); }

int yield() {
  spend(cost::system_call);
  return 0;
}

long call_system(long number, long first, long second, long third, const timespec* limit) {
  const int operation = static_cast<int>(second);
  if (number == SYS_membarrier) {
    if (static_cast<int>(first) == MEMBARRIER_CMD_PRIVATE_EXPEDITED) {
      heavy_fence();
    }
  } else if (number == SYS_futex &&
             (operation == FUTEX_WAKE_PRIVATE || operation == FUTEX_WAIT_BITSET_PRIVATE)) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a system call's arguments are integers
    futex(reinterpret_cast<const std::uint32_t*>(first), operation,
          static_cast<std::uint32_t>(third), limit);
  } else {
    std::fprintf(stderr, "skua-count: system call %ld is not simulated\n", number);
    std::abort();
  }
  return 0;
}

int create_thread(std::size_t* handle, const void* /*attributes*/, void* (*body)(void*),
                  void* argument) {
  *handle = start_thread(body, argument);
  spend(cost::waking);
  return 0;
}

int name_thread() { return 0; }

int pin_thread() { return 0; }

int lock(int* mutex) {
  for (;;) {
    touch(mutex, access::locked, __builtin_return_address(0));
    if (std::exchange(*mutex, 1) == 0) {
      return 0;
    }
    sleep_on(mutex);
  }
}

int unlock(int* mutex) {
  touch(mutex, access::locked, __builtin_return_address(0));
  *mutex = 0;
  if (cores() != 0) {
    wake(mutex, 1);
  }
  return 0;
}

// A guard has two words. The first says that its static is made, and the second serves as a mutex.
int start_static(int* guard) {
  lock(guard + 1);
  return *guard == 0 ? 1 : unlock(guard + 1);
}

void finish_static(int* guard) {
  *guard = 1;
  unlock(guard + 1);
}

}  // namespace skua::count

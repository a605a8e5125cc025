#pragma once

// A simulated machine with a core for each thread. Threads run one at a time, each with a clock of
// its own, and the earliest goes next. So a run is the same whatever the host is doing.
//
// Only the library and loads.cpp are instrumented. What is declared here is free and unseen.

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace skua::count {

using std::chrono::nanoseconds;

inline constexpr std::size_t most_threads = 640;

// What each step adds to its thread's clock.
namespace cost {
inline constexpr nanoseconds hit{1};
inline constexpr nanoseconds locked{5};  // a read-modify-write or a full fence
inline constexpr nanoseconds transfer{50};
inline constexpr nanoseconds clock{25};
inline constexpr nanoseconds system_call{500};
inline constexpr nanoseconds waking{5'000};       // for the waker
inline constexpr nanoseconds wake_up{25'000};     // until the sleeper runs
inline constexpr nanoseconds heavy_fence{5'000};  // one at a time
inline constexpr nanoseconds interrupt{1'000};    // for each running thread, at each heavy fence
}  // namespace cost

struct counts {
  std::uint64_t shared_writes = 0;  // to a line that another thread holds
  std::uint64_t hottest_line = 0;   // the most of those that any one line had
  std::uint64_t shared_reads = 0;   // of a line that must come from another thread
  std::uint64_t probes = 0;         // looks at another thread's deques
  std::uint64_t wakes = 0;
  std::uint64_t heavy_fences = 0;
};

inline constinit counts counted;

// ---- threads.cpp ----

// Runs `first` as the first thread. Some thread must end the process.
[[noreturn]] void boot(std::size_t cores, void* (*first)(void*), void* argument);
// Zero until boot().
std::size_t cores();

std::size_t start_thread(void* (*body)(void*), void* argument);
std::size_t this_thread();
nanoseconds now();

// Returns once no other thread is earlier.
void spend(nanoseconds time);
// For a step that no other thread can affect. The thread may get a little ahead, to save switches.
void spend_alone(nanoseconds time);

void sleep_on(const void* address, nanoseconds until = nanoseconds::max());
void wake(const void* address, std::size_t most);
void interrupt_all();

// ---- caches.cpp ----

enum class access : std::uint8_t { read, write, locked };

// Call this just before the access. `code` is where it is made.
void touch(const volatile void* address, access kind, const void* code);
void restart_counts();
// Lists the code that moves the most lines, as addresses for addr2line.
void print_busiest_code(double tasks);

// ---- threads.cpp, for caches.cpp ----

bool is_thread_local(const volatile void* address);

}  // namespace skua::count

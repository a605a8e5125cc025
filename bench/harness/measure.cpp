#include "harness/measure.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <fstream>
#include <stdexcept>
#include <thread>

namespace bench {
namespace {

// The warm-up starts lazy threads and fills allocators' caches with this fraction of the work.
constexpr std::uint64_t warm_up_divisor = 4;

// So that a shrunken round still gives every producer something to do.
constexpr std::uint64_t smallest_round = 16;

seconds read_cpu_clock(clockid_t which) {
  timespec time{};
  clock_gettime(which, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

measurement repeat(const round_function& round, const untimed_steps& untimed, std::uint64_t size,
                   seconds min_time) {
  using clock = std::chrono::steady_clock;
  size = std::max(size, smallest_round);
  auto cpu_start = cpu_time();
  auto start = clock::now();
  // Only this thread's CPU time is left out. The system books another's late, often when it falls
  // asleep, so leaving that out would hide work that was done in the round.
  const auto off_the_clock = [&](const untimed_steps::step& step) {
    if (step) {
      const auto paused = clock::now();
      const auto cpu_paused = thread_cpu_time();
      step(size);
      cpu_start += thread_cpu_time() - cpu_paused;
      start += clock::now() - paused;
    }
  };

  std::uint64_t operations = 0;
  seconds elapsed{};
  do {
    off_the_clock(untimed.before);
    operations += round(size);
    off_the_clock(untimed.after);
    elapsed = clock::now() - start;
  } while (elapsed < min_time);
  const auto per_operation = [&](std::chrono::duration<double, std::nano> time) {
    return time.count() / static_cast<double>(operations);
  };
  return {per_operation(elapsed), per_operation(cpu_time() - cpu_start)};
}

}  // namespace

measurement time_rounds(const settings& chosen, std::uint64_t size, const round_function& round,
                        const untimed_steps& untimed) {
  size /= chosen.shrink;
  repeat(round, untimed, size / warm_up_divisor, chosen.min_time / warm_up_divisor);
  return repeat(round, untimed, size, chosen.min_time);
}

measurement time_program(const settings& chosen, const std::function<void()>& run,
                         const untimed_steps& untimed) {
  const auto round = [&](std::uint64_t /*size*/) -> std::uint64_t {
    run();
    return 1;
  };
  return in_microseconds(time_rounds(chosen, 1, round, untimed));
}

measurement in_microseconds(const measurement& nanoseconds) {
  return {nanoseconds.figure / 1000, nanoseconds.cpu.value() / 1000};
}

seconds cpu_time() { return read_cpu_clock(CLOCK_PROCESS_CPUTIME_ID); }

seconds thread_cpu_time() { return read_cpu_clock(CLOCK_THREAD_CPUTIME_ID); }

double resident_bytes() {
  double mapped_pages = 0;
  double resident_pages = 0;
  double file_pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages >> file_pages)) {
    throw std::runtime_error("the memory rows need Linux's /proc/self/statm");
  }
  return (resident_pages - file_pages) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

void run_producers(std::size_t count, const std::function<void(std::uint64_t first)>& produce) {
  std::vector<std::jthread> others;
  for (std::uint64_t first = 2; first <= count; ++first) {
    others.emplace_back(produce, first);
  }
  produce(1);
}

}  // namespace bench

#include "harness/open_loop.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "harness/measure.hpp"
#include "workloads/kernels.hpp"

namespace bench {
namespace {

using clock = std::chrono::steady_clock;
using microseconds = std::chrono::duration<double, std::micro>;

// Left alone, the system now and then wakes a worker on the sender's core, where one of the two
// then waits for a whole time slice. Where a move is refused, the threads stay as they were.
void give_sender_its_own_core() {
#ifdef __linux__
  cpu_set_t others;
  const int current = sched_getcpu();
  if (current < 0 || sched_getaffinity(0, sizeof others, &others) != 0 || CPU_COUNT(&others) < 2) {
    return;
  }
  cpu_set_t own{};
  CPU_SET(static_cast<std::size_t>(current), &own);
  CPU_XOR(&others, &others, &own);
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    sched_setaffinity(std::stoi(thread.path().filename()), sizeof others, &others);
  }
  sched_setaffinity(0, sizeof own, &own);
#endif
}

// The capacity is that of a pool which costs nothing. So every pool is offered the same load.
seconds mean_gap(const settings& chosen) {
  const auto cores = std::min(chosen.workers, cores_beside_sender(chosen.cpus));
  const seconds work = std::chrono::nanoseconds(chosen.task_ns);
  return 100 * work / (cores * chosen.load_percent);
}

// Poisson arrivals, the same for every pool. They are scaled so that the load is exact.
std::vector<seconds> arrival_times(std::size_t count, seconds gap) {
  std::vector<seconds> times(count);
  std::uint64_t state = 1;
  seconds latest{};
  for (auto& time : times) {
    state = scramble(state, 2);
    latest -= seconds(std::log1p(-std::ldexp(static_cast<double>(state >> 11U), -53)));
    time = latest;
  }
  for (auto& time : times) {
    time *= gap * count / latest;
  }
  return times;
}

measurement send_for(seconds length, const settings& chosen,
                     const std::function<void(request&)>& send) {
  const auto gap = mean_gap(chosen);
  const auto count = static_cast<std::size_t>(std::clamp(length / gap, 16.0, 1e6));
  const auto due = arrival_times(count, gap);
  std::vector<request> requests(count);
  for (std::size_t place = 0; place < count; ++place) {
    requests[place] = {place + 1, chosen.task_steps};
  }

  const tally finished;
  const auto others_cpu = [] { return cpu_time() - thread_cpu_time(); };
  const auto others_cpu_start = others_cpu();
  clock::duration sending{};
  clock::duration stall{};
  const auto start = clock::now();
  for (std::size_t place = 0; place < count; ++place) {
    auto now = clock::now();
    do {
      if (chosen.cpus == 1) {
        std::this_thread::yield();
      }
      const auto before = std::exchange(now, clock::now());
      stall = std::max(stall, now - before);
    } while (now - start < due[place]);
    send(requests[place]);
    sending += clock::now() - now;
  }
  finished.sleep_until_reached(count);
  // The sender's time inside the pool's code counts, and its spinning does not.
  const microseconds cpu = others_cpu() - others_cpu_start + sending;
  finished.check(count);

  std::vector<double> taken(count);
  for (std::size_t place = 0; place < count; ++place) {
    taken[place] = microseconds(requests[place].finished - start - due[place]).count();
  }
  const latencies found{quantile(taken, 0.5), quantile(taken, 0.99), quantile(taken, 0.999),
                        microseconds(stall).count()};
  return {found.p99, cpu.count() / static_cast<double>(count), found};
}

}  // namespace

void request::serve() {
  work_for(steps);
  finished = clock::now();
  tally::add(number);
}

measurement time_open_loop(const settings& chosen, const std::function<void(request&)>& send) {
  // The warm-up comes first, as a thread that the sender started later would inherit its core.
  send_for(chosen.min_time, chosen, send);
  give_sender_its_own_core();
  // By default, the lightest load then gives 5,000 samples for each core.
  return send_for(10 * chosen.min_time, chosen, send);
}

}  // namespace bench

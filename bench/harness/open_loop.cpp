#include "harness/open_loop.hpp"

#include <algorithm>
#include <cmath>
#include <thread>
#include <vector>

#include "harness/measure.hpp"
#include "workloads/kernels.hpp"

namespace bench {
namespace {

using clock = std::chrono::steady_clock;
using microseconds = std::chrono::duration<double, std::micro>;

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
  const auto start = clock::now();
  for (std::size_t place = 0; place < count; ++place) {
    auto now = clock::now();
    for (; now - start < due[place]; now = clock::now()) {
      if (chosen.cpus == 1) {
        std::this_thread::yield();
      }
    }
    send(requests[place]);
    sending += clock::now() - now;
  }
  finished.sleep_until_reached(count);
  // The sender's time inside the pool's code counts, and its spinning does not.
  const microseconds cpu = others_cpu() - others_cpu_start + sending;
  finished.check(count);

  std::vector<double> latencies(count);
  for (std::size_t place = 0; place < count; ++place) {
    latencies[place] = microseconds(requests[place].finished - start - due[place]).count();
  }
  const percentiles found{quantile(latencies, 0.5), quantile(latencies, 0.99),
                          quantile(latencies, 0.999)};
  return {found.p99, cpu.count() / static_cast<double>(count), found};
}

}  // namespace

void request::serve() {
  work_for(steps);
  finished = clock::now();
  tally::add(number);
}

measurement time_open_loop(const settings& chosen, const std::function<void(request&)>& send) {
  send_for(chosen.min_time, chosen, send);
  // By default, the lightest load then gives 5,000 samples for each core.
  return send_for(10 * chosen.min_time, chosen, send);
}

}  // namespace bench

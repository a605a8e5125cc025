#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "harness/open_loop.hpp"
#include "workloads/adapter.hpp"

namespace bench {

struct latency {
  static constexpr std::array<std::size_t, 3> loads{10, 50, 90};
  static constexpr std::array<std::size_t, 1> work{10'000};
  static constexpr std::array axes{axis{&parameters::load_percent, loads},
                                   axis{&parameters::task_ns, work}};

  // With more, the row would only show how fast one thread can send.
  static constexpr std::size_t most_workers = 4;

  static constexpr row info{
      .name = "latency",
      .measured_in = unit::microseconds,
      .per = "request",
      .goal = no_slower,
      .about = "p99 of the time from when a request was due until it is served",
      .axes = axes,
      .workers_for =
          [](std::size_t cpus) { return std::min(cores_beside_sender(cpus), most_workers); },
      .slowness = 4};

  template <adapter Pool>
  static measurement run(const settings& chosen) {
    Pool pool(pool_shape{.workers = chosen.workers, .caller_is_busy = true});
    return time_open_loop(chosen, [&](request& due) { pool.execute([&due] { due.serve(); }); });
  }
};

}  // namespace bench

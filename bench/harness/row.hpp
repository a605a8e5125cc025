// The vocabulary that workloads, pools and the harness share.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "results/target.hpp"

namespace bench {

using seconds = std::chrono::duration<double>;

struct settings {
  std::size_t workers = 0;
  // These four are only set for a workload that has them as axes.
  std::size_t producers = 1;
  std::size_t task_ns = 0;
  std::size_t capture_bytes = 0;
  std::size_t load_percent = 0;
  // What work_for needs to take task_ns. Found once, so that it is the same for every pool.
  std::uint64_t task_steps = 0;
  // Those that the process may use.
  std::size_t cpus = 0;
  // A repetition repeats its work for at least this long, so fast pools are as steady as slow ones.
  seconds min_time{0.05};
  // Whether a slow pool or a large row may stop short of the planned repetitions.
  bool trims_repetitions = true;
  // Divides every workload's size. Only the smoke run changes it.
  std::size_t shrink = 1;

  constexpr bool is_smoke() const { return shrink != 1; }
};

// A setting that can differ between the rows of a workload.
struct parameter {
  std::string_view name;
  std::string_view option;
  std::size_t settings::* value;
};

namespace parameters {
inline constexpr parameter workers{"workers", "--workers", &settings::workers};
inline constexpr parameter producers{"producers", "--producers", &settings::producers};
inline constexpr parameter task_ns{"task_ns", "--task-size", &settings::task_ns};
inline constexpr parameter capture_bytes{"capture_bytes", "--capture", &settings::capture_bytes};
inline constexpr parameter load_percent{"load_percent", "--load", &settings::load_percent};
}  // namespace parameters

// A workload has a row for each combination of its axes' values. The command line can replace them.
struct axis {
  const parameter* varies;
  std::span<const std::size_t> values;
};

struct latencies {
  double p50;
  double p99;
  double p999;
  // The longest that the machine held up the sender while it was only waiting. No pool caused that.
  double stall;
};

// What one repetition found, in its row's unit. Lower is better in every row.
struct measurement {
  double figure = 0;
  std::optional<double> cpu{};
  std::optional<latencies> latency{};
};

enum class unit { nanoseconds, microseconds, bytes, share };

struct row {
  std::string_view name;
  unit measured_in;
  std::string_view per;
  target goal;
  std::string_view about{};
  // A pool that skips what this row times. Its figure is shown, but is never the best.
  std::string_view bystander{};
  // Besides the workers, which every workload has.
  std::span<const axis> axes{};
  // Null for one worker per CPU.
  std::size_t (*workers_for)(std::size_t cpus) = nullptr;
  // How many times as long as most a repetition takes. Only the estimate of the time left uses it.
  double slowness = 1;

  constexpr bool is_timed() const {
    return measured_in == unit::nanoseconds || measured_in == unit::microseconds;
  }
};

}  // namespace bench

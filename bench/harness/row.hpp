// The vocabulary that workloads, pools and the table share.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string_view>

namespace bench {

using seconds = std::chrono::duration<double>;

struct settings {
  std::size_t workers = 0;
  // A repetition repeats its work for at least this long, so fast pools are as steady as slow ones.
  seconds min_time{0.05};
  // Whether a slow pool or a large row may stop short of the planned repetitions.
  bool trims_repetitions = true;
  // Divides every workload's size. Only the smoke run changes it.
  std::size_t shrink = 1;
};

// What one repetition found, in its row's unit. Lower is better in every row.
struct measurement {
  double figure = 0;
  std::optional<double> cpu{};
};

enum class unit { nanoseconds, microseconds, bytes, share };

struct target {
  enum class kind { times_faster_than_best, times_classic_at_most, at_most };
  kind rule;
  double value;
};

constexpr target times_faster(double ratio) {
  return {target::kind::times_faster_than_best, ratio};
}
constexpr target times_classic_at_most(double ratio) {
  return {target::kind::times_classic_at_most, ratio};
}
constexpr target at_most(double figure) { return {target::kind::at_most, figure}; }

// Where the work is the cost, a tie is the most that a pool can do. This allows for noise.
inline constexpr target no_slower = times_faster(0.95);

struct row {
  std::string_view name;
  unit measured_in;
  std::string_view per;
  target goal;
  // A pool that skips what this row times. Its figure is shown, but is never the best.
  std::string_view bystander{};

  constexpr bool is_timed() const {
    return measured_in == unit::nanoseconds || measured_in == unit::microseconds;
  }
};

}  // namespace bench

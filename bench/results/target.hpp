// What skua aims for in a row. Lower figures are better in every row.
#pragma once

namespace bench {

struct target {
  enum class kind { times_faster_than_best, times_classic_at_most, at_most };
  kind rule = kind::at_most;
  double value = 0;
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

}  // namespace bench

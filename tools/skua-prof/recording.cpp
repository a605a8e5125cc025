#include "recording.hpp"

#include <algorithm>

namespace skua::prof {

std::optional<double> distribution::percentile(double share) const {
  double all = 0;
  for (const bucket& each : buckets) {
    all += each.count;
  }
  const double rank = std::clamp(share, 0.0, 1.0) * all;
  double below = 0;
  for (const bucket& each : buckets) {
    if (each.count > 0 && below + each.count >= rank) {
      const double within =
          each.from_ns + (each.to_ns - each.from_ns) * (rank - below) / each.count;
      return std::min(within, max_ns.value_or(within));
    }
    below += each.count;
  }
  return std::nullopt;
}

}  // namespace skua::prof

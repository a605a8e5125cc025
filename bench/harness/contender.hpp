// The pools in this build. Each pool's source file adds itself before main starts.
#pragma once

#include <string_view>
#include <vector>

#include "harness/row.hpp"

namespace bench {

inline constexpr std::string_view classic_name = "classic";
inline constexpr std::string_view skua_name = "skua";

// One row for one pool.
struct cell {
  const row* workload;
  measurement (*run)(const settings&);  // Null if the pool lacks the feature.
  std::vector<measurement> results{};
};

struct contender {
  std::string_view name;
  std::vector<cell> cells;  // The same rows in the same order for every pool.
};

inline std::vector<contender>& contenders() {
  static std::vector<contender> all;
  return all;
}

}  // namespace bench

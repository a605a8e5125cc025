// The pools in this build. Each pool's source file adds itself before main starts.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "harness/row.hpp"

namespace bench {

inline constexpr std::string_view classic_name = "classic";
inline constexpr std::string_view serial_name = "serial";
inline constexpr std::string_view skua_name = "skua";

// One row for one pool.
struct cell {
  const row* workload;
  measurement (*run)(const settings&);  // Null if the pool lacks the feature.
  std::size_t planned = 0;              // The repetitions that the command line asks for.
  std::vector<measurement> results{};
  seconds spent{};
  std::string error{};  // Why a repetition failed. There are then no results.
};

struct contender {
  std::string_view name;
  std::vector<cell> cells;  // The same rows in the same order for every pool.

  bool took_part() const {
    return std::ranges::any_of(cells, [](const cell& each) { return each.planned > 0; });
  }
};

inline std::vector<contender>& contenders() {
  static std::vector<contender> all;
  return all;
}

}  // namespace bench

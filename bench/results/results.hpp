// What a run measured, whether it has just ended or was saved.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "results/target.hpp"

namespace bench {

inline constexpr std::string_view classic_name = "classic";
inline constexpr std::string_view serial_name = "serial";
inline constexpr std::string_view skua_name = "skua";

template <class Value>
using by_name = std::map<std::string, Value, std::less<>>;

// One workload with one value for each of its parameters.
struct row_description {
  std::string name;      // Unique in a run: "submit-1", "submit-1/workers:8".
  std::string workload;  // "submit-1"
  std::string suite;     // "quick", "sweeps", "latency" or "programs"
  std::string about;     // The work, in a line.
  std::string unit;      // "ns/task"
  target goal;
  // Pools that skip what the row times. Their figures are shown, but are never the best.
  std::vector<std::string> bystanders;
  // Always "workers". Where they apply, "producers", "task_ns", "capture_bytes" and "load_percent".
  by_name<double> parameters;
};

struct pool_result {
  std::string pool;
  std::string error;  // Why a repetition failed. There are then no counters.
  // A value for each repetition, in the row's unit. Always "figure"; where they were measured,
  // "cpu", "p50", "p99", "p999" and "stall".
  by_name<std::vector<double>> counters;
};

struct row_result {
  row_description row;
  std::vector<pool_result> pools;  // Only those that took part.
};

struct results {
  by_name<std::string> context;  // The machine, the build and the options.
  std::vector<row_result> rows;
};

}  // namespace bench

// Medians, spreads, ratios and verdicts. Every table and chart takes them from here.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/results.hpp"

namespace bench {

// A figure that prints as 0.00 would give a ratio that is all noise.
inline constexpr double smallest_divisor = 0.005;

struct statistic {
  double median = 0;
  double spread = 0;  // Half the interquartile range, over the median. Zero for one repetition.
  double least = 0;
  double most = 0;
  std::size_t repetitions = 0;
};

// There must be at least one value.
statistic statistic_of(const std::vector<double>& values);

// Whether each has three repetitions or more, their ranges do not overlap, and their medians are
// more than 5% apart.
bool differ_beyond_noise(const statistic& one, const statistic& other);

struct pool_summary {
  std::string pool;
  std::string error;
  std::optional<statistic> figure, cpu, p50, p99, p999;
  // In the task-size rows: the share of the usable cores' time that went into the tasks' work.
  std::optional<double> efficiency;
  // In the latency rows: the machine's own longest pause. A tail of that size is not the pool's.
  std::optional<statistic> stall{};
};

enum class verdict { unknown, met, missed };

struct row_summary {
  row_description row;
  std::vector<pool_summary> pools;
  std::string best;  // The best pool but for skua, serial and the bystanders. Empty if none.
  // The other pool's median over skua's, so above 1 skua leads.
  std::optional<double> ratio_to_best, ratio_to_classic;
  verdict outcome = verdict::unknown;
  bool trails = false;  // Behind the best, beyond the noise.

  // Null if the pool took no part in the row.
  const pool_summary* find(std::string_view pool) const;
};

inline constexpr double efficient_enough = 0.8;

struct smallest_task {
  std::string pool;
  // Interpolated between the first size that is efficient enough and the one before. Empty if no
  // size is.
  std::optional<double> nanoseconds;
};

// Two or more rows of a workload that differ in one parameter only.
struct sweep {
  std::string name;  // Unique in a run: "submit-1 by workers", "task-size/workers:8 by task_ns".
  std::string workload;
  std::string parameter;
  std::vector<std::size_t> rows;              // Places in summary::rows, by rising parameter.
  std::vector<smallest_task> smallest_tasks;  // Only in a sweep of the task-size rows by task_ns.
};

struct summary {
  by_name<std::string> context;
  std::vector<std::string> pools;  // Serial and classic first, and skua last.
  std::vector<row_summary> rows;
  std::vector<sweep> sweeps;
};

summary summarize(const results& measured);

// The order of summary::pools.
bool is_listed_before(std::string_view pool, std::string_view other);

// Three significant digits, and never an exponent.
std::string describe_number(double value);

// ">= 5x vs best", "<= 1.15 * classic" or "<= 48".
std::string describe_target(target goal);

}  // namespace bench

// Figures as the tables and charts give them. What was not measured is a dash.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/summary.hpp"

namespace bench::report {

using measure = std::optional<statistic> pool_summary::*;
using row_list = std::vector<const row_summary*>;

// Empty unless the pool took part in the row and has that measure.
std::optional<statistic> measured(const row_summary& row, std::string_view pool,
                                  measure which = &pool_summary::figure);

// Empty if the result does not say.
std::string fact(const summary& all, std::string_view key);

std::string as_median(const std::optional<statistic>& values);         // "8.91"
std::string as_figure(const row_summary& row, std::string_view pool);  // "8.91 ±3%" or "FAILED"
std::string as_ratio(std::optional<double> ratio);                     // "12.2x"
std::string as_unit(const row_description& row);                       // "µs/wake"
std::string as_round_number(double value);                             // "0.1" or "1,000"

// "10 µs" for task_ns, "90%" for load_percent, and so on.
std::string as_parameter(const std::string& parameter, double value);
std::string parameter_name(const std::string& parameter);

}  // namespace bench::report

#include "report/words.hpp"

#include <format>

#include "units.hpp"

namespace bench::report {

std::optional<statistic> measured(const row_summary& row, std::string_view pool, measure which) {
  const pool_summary* found = row.find(pool);
  return found != nullptr ? found->*which : std::nullopt;
}

std::string fact(const summary& all, std::string_view key) {
  const auto found = all.context.find(key);
  return found != all.context.end() ? found->second : "";
}

std::string as_median(const std::optional<statistic>& values) {
  return values ? describe_number(values->median) : "-";
}

std::string as_figure(const row_summary& row, std::string_view pool) {
  if (const pool_summary* found = row.find(pool); found != nullptr && !found->error.empty()) {
    return "FAILED";
  }
  const auto values = measured(row, pool);
  const bool has_spread = values && values->repetitions > 1;
  return as_median(values) + (has_spread ? " ±" + skua::as_count(100 * values->spread) + "%" : "");
}

std::string as_ratio(std::optional<double> ratio) {
  return ratio ? describe_number(*ratio) + "x" : "-";
}

std::string as_unit(const row_description& row) {
  return row.unit.starts_with("us/") ? "µ" + row.unit.substr(1) : row.unit;
}

std::string as_round_number(double value) {
  if (value >= 1) {
    return skua::as_count(value);
  }
  return std::format("{:g}", value);
}

std::string as_parameter(const std::string& parameter, double value) {
  if (parameter == "task_ns") {
    return skua::time_tick(value);
  }
  return as_round_number(value) + (parameter == "load_percent" ? "%" : "");
}

std::string parameter_name(const std::string& parameter) {
  const by_name<std::string> names{
      {"capture_bytes", "bytes captured"}, {"load_percent", "load"}, {"task_ns", "task size"}};
  return names.contains(parameter) ? names.at(parameter) : parameter;
}

}  // namespace bench::report

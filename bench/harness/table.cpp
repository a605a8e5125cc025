#include "harness/table.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <optional>
#include <ostream>
#include <sstream>
#include <string>
#include <vector>

#include "harness/measure.hpp"

namespace bench {
namespace {

using line = std::vector<std::string>;

constexpr const char* legend =
    "Medians, with half the interquartile range in brackets; lower is better. \"cpu\" is the "
    "whole\n"
    "process's CPU time. \"vs\" is the other pool's figure over skua's: above 1, skua leads.\n"
    "A dash: the pool lacks the feature, or it was not measured. \"serial\" is never the best,\n"
    "nor is openmp in submit-1 and nested, where it calls most tasks without queueing them.\n";

// Three significant digits, and never an exponent.
std::string number(double value) {
  const double size = std::abs(value);
  std::ostringstream text;
  text << std::fixed << std::setprecision(size < 9.995 ? 2 : size < 99.95 ? 1 : 0) << value;
  return text.str();
}

std::vector<double> figures(const cell& measured) {
  std::vector<double> values;
  values.reserve(measured.results.size());
  for (const auto& result : measured.results) {
    values.push_back(result.figure);
  }
  return values;
}

std::string describe_figure(const cell& measured) {
  const auto values = figures(measured);
  if (values.empty()) {
    return measured.error.empty() ? "-" : "FAILED";
  }
  const double median = quantile(values, 0.5);
  if (values.size() == 1) {
    return number(median);
  }
  const double spread = (quantile(values, 0.75) - quantile(values, 0.25)) / 2 / median;
  return number(median) + " (" + std::to_string(std::lround(100 * spread)) + "%)";
}

std::string describe_cpu(const cell& measured) {
  std::vector<double> values;
  for (const auto& result : measured.results) {
    if (result.cpu) {
      values.push_back(*result.cpu);
    }
  }
  return values.empty() ? "" : number(quantile(values, 0.5));
}

std::string describe_unit(const row& workload) {
  const std::string per(workload.per);
  switch (workload.measured_in) {
    case unit::nanoseconds:
      return "ns/" + per;
    case unit::microseconds:
      return "us/" + per;
    case unit::bytes:
      return "bytes/" + per;
    case unit::share:
      break;
  }
  return "of " + per;
}

std::string describe_target(target goal) {
  std::ostringstream text;
  text << std::setprecision(3)
       << (goal.rule == target::kind::times_faster_than_best ? ">= " : "<= ") << goal.value;
  if (goal.rule != target::kind::at_most) {
    text << (goal.rule == target::kind::times_faster_than_best ? "x vs best" : " * classic");
  }
  return text.str();
}

// The medians that one row's ratios and verdict come from.
struct standing {
  std::optional<double> skua;
  std::optional<double> classic;
  std::optional<double> best;
  std::string_view best_name;

  standing(std::span<const contender> pools, std::size_t row_index) {
    for (const auto& pool : pools) {
      const auto values = figures(pool.cells[row_index]);
      if (values.empty() || pool.name == serial_name ||
          pool.name == pool.cells[row_index].workload->bystander) {
        continue;
      }
      const double median = quantile(values, 0.5);
      if (pool.name == skua_name) {
        skua = median;
        continue;
      }
      if (pool.name == classic_name) {
        classic = median;
      }
      if (!best || median < *best) {
        best = median;
        best_name = pool.name;
      }
    }
  }

  std::string ratio_to(std::optional<double> other) const {
    // A figure that prints as 0.00 would give a ratio that is all noise.
    return other && skua >= 0.005 ? number(*other / *skua) + "x" : "-";
  }

  // The highest figure that meets the target, if the pool that it refers to was measured.
  std::optional<double> limit(target goal) const {
    switch (goal.rule) {
      case target::kind::times_faster_than_best:
        return best ? std::optional(*best / goal.value) : std::nullopt;
      case target::kind::times_classic_at_most:
        return classic ? std::optional(*classic * goal.value) : std::nullopt;
      case target::kind::at_most:
        break;
    }
    return goal.value;
  }

  std::string verdict(target goal) const {
    const auto highest = limit(goal);
    return !skua || !highest ? "-" : *skua <= *highest ? "yes" : "NO";
  }
};

void add_row(std::vector<line>& lines, std::span<const contender> pools, std::size_t row_index) {
  if (std::ranges::none_of(pools,
                           [&](const auto& pool) { return pool.cells[row_index].planned > 0; })) {
    return;
  }
  const standing medians(pools, row_index);
  const row& workload = *pools.front().cells[row_index].workload;
  line figure_line{std::string(workload.name), describe_unit(workload)};
  line cpu_line{"", "  cpu"};
  bool has_cpu = false;
  for (const auto& pool : pools) {
    if (pool.took_part()) {
      figure_line.push_back(describe_figure(pool.cells[row_index]));
      cpu_line.push_back(describe_cpu(pool.cells[row_index]));
      has_cpu = has_cpu || !cpu_line.back().empty();
    }
  }
  figure_line.insert(figure_line.end(),
                     {medians.ratio_to(medians.classic),
                      medians.ratio_to(medians.best) + " " + std::string(medians.best_name),
                      describe_target(workload.goal), medians.verdict(workload.goal)});
  lines.push_back(figure_line);
  if (has_cpu) {
    lines.push_back(cpu_line);
  }
}

void print_aligned(std::ostream& out, const std::vector<line>& lines) {
  std::vector<std::size_t> widths(lines.front().size());
  for (const auto& fields : lines) {
    for (std::size_t column = 0; column < fields.size(); ++column) {
      widths[column] = std::max(widths[column], fields[column].size());
    }
  }
  for (const auto& fields : lines) {
    std::string text;
    for (std::size_t column = 0; column < fields.size(); ++column) {
      text.append(fields[column]).append(widths[column] + 2 - fields[column].size(), ' ');
    }
    out << text.substr(0, text.find_last_not_of(' ') + 1) << '\n';
  }
}

}  // namespace

void print_table(std::ostream& out, std::span<const contender> pools) {
  if (std::ranges::none_of(pools, &contender::took_part)) {
    return;
  }
  line header{"row", "unit"};
  for (const auto& pool : pools) {
    if (pool.took_part()) {
      header.emplace_back(pool.name);
    }
  }
  header.insert(header.end(), {"vs classic", "vs best", "target", "met"});
  std::vector<line> lines{header};
  for (std::size_t index = 0; index < pools.front().cells.size(); ++index) {
    add_row(lines, pools, index);
  }
  out << '\n' << legend << '\n';
  print_aligned(out, lines);
}

}  // namespace bench

#include "harness/table.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace bench {
namespace {

using line = std::vector<std::string>;

constexpr const char* legend =
    R"(Medians, with half the interquartile range in brackets; lower is better. "cpu" is the whole
process's CPU time. "vs" is the other pool's figure over skua's: above 1, skua leads.
A dash: the pool lacks the feature, or it was not measured. "serial" is never the best, nor is
a figure with a star: that pool calls most of the row's tasks without queueing them.
)";

constexpr const char* latency_legend =
    R"(The latency rows leave one CPU to the sender, and their figure is p99. "stall" is the machine's
own longest pause: a tail of that size says nothing of the pool.
)";

std::string percent(double share) { return std::to_string(std::lround(100 * share)) + '%'; }

std::string describe_figure(const row_summary& summed, const std::string& pool) {
  const auto* measured = summed.find(pool);
  if (measured == nullptr) {
    return "-";
  }
  if (!measured->figure) {
    return "FAILED";
  }
  auto text = describe_number(measured->figure->median);
  if (std::ranges::count(summed.row.bystanders, pool) != 0) {
    text += '*';
  }
  if (measured->figure->repetitions > 1) {
    text.append(" (").append(percent(measured->figure->spread)).append(")");
  }
  return text;
}

std::string describe_ratio(std::optional<double> ratio) {
  return ratio ? describe_number(*ratio) + 'x' : "-";
}

std::string describe_verdict(verdict outcome) {
  return outcome == verdict::unknown ? "-" : outcome == verdict::met ? "yes" : "NO";
}

// Adds a line under the figures, unless no pool has anything for it.
void add_detail(std::vector<line>& lines, const summary& all, const row_summary& summed,
                const char* name, const auto& describe) {
  line detail{"", std::string("  ").append(name)};
  bool has_any = false;
  for (const auto& pool : all.pools) {
    const auto* measured = summed.find(pool);
    detail.push_back(measured != nullptr ? describe(*measured) : "");
    has_any = has_any || !detail.back().empty();
  }
  if (has_any) {
    lines.push_back(detail);
  }
}

void add_row(std::vector<line>& lines, const summary& all, const row_summary& summed) {
  line figures{summed.row.name, summed.row.unit};
  for (const auto& pool : all.pools) {
    figures.push_back(describe_figure(summed, pool));
  }
  figures.insert(figures.end(),
                 {describe_ratio(summed.ratio_to_classic),
                  describe_ratio(summed.ratio_to_best) + ' ' + summed.best,
                  describe_target(summed.row.goal), describe_verdict(summed.outcome)});
  lines.push_back(figures);

  const auto median_of = [](std::optional<statistic> pool_summary::* member) {
    return [member](const pool_summary& measured) {
      return measured.*member ? describe_number((measured.*member)->median) : "";
    };
  };
  add_detail(lines, all, summed, "p50", median_of(&pool_summary::p50));
  add_detail(lines, all, summed, "p99", median_of(&pool_summary::p99));
  add_detail(lines, all, summed, "p99.9", median_of(&pool_summary::p999));
  add_detail(lines, all, summed, "stall", median_of(&pool_summary::stall));
  add_detail(lines, all, summed, "cpu", median_of(&pool_summary::cpu));
  add_detail(lines, all, summed, "efficiency", [](const pool_summary& measured) {
    return measured.efficiency ? percent(*measured.efficiency) : "";
  });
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

void print_smallest_tasks(std::ostream& out, const sweep& sizes) {
  if (sizes.smallest_tasks.empty()) {
    return;
  }
  out << "\nThe smallest task that reaches " << percent(efficient_enough) << " efficiency, in "
      << sizes.name << ":\n";
  std::vector<line> lines;
  lines.reserve(sizes.smallest_tasks.size());
  for (const auto& [pool, nanoseconds] : sizes.smallest_tasks) {
    lines.push_back(
        {"", pool, nanoseconds ? describe_number(*nanoseconds) + " ns" : "none of these sizes"});
  }
  print_aligned(out, lines);
}

void print_shortfalls(std::ostream& out, const summary& all) {
  std::vector<line> lines;
  for (const auto& each : all.rows) {
    if (each.outcome == verdict::missed || each.trails) {
      lines.push_back({"", each.row.name, describe_ratio(each.ratio_to_best) + ' ' + each.best,
                       each.outcome == verdict::missed ? "misses its target" : "",
                       each.trails ? "trails beyond the noise" : ""});
    }
  }
  if (!lines.empty()) {
    out << "\nWhere skua falls short:\n";
    print_aligned(out, lines);
  }
}

}  // namespace

void print_table(std::ostream& out, const summary& all) {
  if (all.rows.empty()) {
    return;
  }
  line header{"row", "unit"};
  header.insert(header.end(), all.pools.begin(), all.pools.end());
  header.insert(header.end(), {"vs classic", "vs best", "target", "met"});
  std::vector<line> lines{header};
  for (const auto& each : all.rows) {
    add_row(lines, all, each);
  }
  const bool has_latency = std::ranges::any_of(
      all.rows, [](const auto& each) { return each.row.parameters.contains("load_percent"); });
  out << '\n' << legend << (has_latency ? latency_legend : "") << '\n';
  print_aligned(out, lines);
  for (const auto& each : all.sweeps) {
    print_smallest_tasks(out, each);
  }
  print_shortfalls(out, all);
}

}  // namespace bench

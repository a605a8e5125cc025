#include "report/sections.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <functional>

#include "report/plots.hpp"
#include "report/tables.hpp"

namespace bench::report {
namespace {

using blocks = std::vector<block>;

// Chosen by what they measure, not by how they come out: the common calls, and two loops where the
// work is the cost.
constexpr std::array<std::string_view, 9> headline_rows{"submit-1",   "submit-4",   "nested",
                                                        "futures",    "round-trip", "fork-join",
                                                        "short-loop", "long-loop",  "skewed-loop"};

constexpr const char* range_caption = "Medians. The upright lines span the repetitions.";

row_list rows_where(const summary& all, const std::function<bool(const row_description&)>& chosen) {
  row_list rows;
  for (const row_summary& each : all.rows) {
    if (chosen(each.row)) {
      rows.push_back(&each);
    }
  }
  return rows;
}

row_list rows_of(const summary& all, const sweep& swept) {
  row_list rows;
  for (const std::size_t place : swept.rows) {
    rows.push_back(&all.rows[place]);
  }
  return rows;
}

std::string ratio_caption(const row_list& rows) {
  std::string caption =
      "Right of 1x, skua leads; the scale is logarithmic. Blue and red bars are beyond the noise, "
      "and grey ones are not. The thin line spans the worst and the best pairing of repetitions.";
  std::string left_out;
  for (const row_summary* row : rows) {
    for (const std::string& pool : row->row.bystanders) {
      if (const auto values = measured(*row, pool)) {
        left_out += ", " + pool + " in " + row->row.name + " (" + as_median(values) + ")";
      }
    }
  }
  return left_out.empty()
             ? caption
             : caption + " Not counted, as it skips what the row times:" + left_out.substr(1) + ".";
}

void add_ratios(blocks& shown, const std::string& name, const row_list& rows) {
  if (std::ranges::any_of(rows,
                          [](const row_summary* row) { return row->ratio_to_best.has_value(); })) {
    shown.emplace_back(illustration{
        name, ratio_plot("How many times better skua is than the best other pool", rows),
        ratio_caption(rows)});
  }
}

std::string score(const summary& all) {
  std::size_t compared = 0;
  std::size_t leads = 0;
  std::size_t trails = 0;
  for (const row_summary& row : all.rows) {
    const auto own = measured(row, skua_name);
    const auto best = measured(row, row.best);
    if (own && best) {
      ++compared;
      trails += row.trails ? 1 : 0;
      leads += !row.trails && differ_beyond_noise(*own, *best) ? 1 : 0;
    }
  }
  if (compared == 0) {
    return "No row has figures for both skua and another pool.";
  }
  return std::format(
      "Rows compared with the best other pool: {}. Beyond the noise, skua leads in {} and trails "
      "in {}. Too close, or too few repetitions to tell: {}.",
      compared, leads, trails, compared - leads - trails);
}

blocks headline(const summary& all) {
  const std::vector<remark> warnings = cautions(all);
  blocks shown(warnings.begin(), warnings.end());
  add_ratios(shown, "headline", rows_where(all, [](const row_description& row) {
               return std::ranges::count(headline_rows, row.name) > 0;
             }));
  shown.emplace_back(remark{fact(all, "cpu_model") + ", " + fact(all, "usable_cpus") + " CPUs, " +
                            fact(all, "compiler") + ". " + score(all)});
  return shown;
}

blocks losses(const summary& all) {
  table lost = losses_table(all);
  if (lost.rows.empty()) {
    return {remark{"This run has no row where skua is behind or misses its target."}};
  }
  return {std::move(lost)};
}

blocks standings(const std::string& name, const std::string& title, const row_list& rows) {
  blocks shown;
  add_ratios(shown, name, rows);
  if (!rows.empty()) {
    shown.emplace_back(standings_table(title, rows));
  }
  return shown;
}

// "nested by workers", but "By producers" for the workload that is named after its parameter.
std::string title_of(const sweep& swept) {
  const std::string subject = swept.name.substr(0, swept.name.size() - swept.parameter.size());
  const bool is_named_for_it =
      subject == swept.workload + " by " &&
      swept.parameter.starts_with(swept.workload.substr(0, swept.workload.find('-')));
  return (is_named_for_it ? "By " : subject) + parameter_name(swept.parameter);
}

illustration sweep_chart(const summary& all, const sweep& swept) {
  return {swept.name, sweep_plot(title_of(swept), all, swept), range_caption};
}

std::vector<const sweep*> sweeps_where(const summary& all,
                                       const std::function<bool(const sweep&)>& chosen) {
  std::vector<const sweep*> sweeps;
  for (const sweep& each : all.sweeps) {
    if (chosen(each)) {
      sweeps.push_back(&each);
    }
  }
  return sweeps;
}

bool is_by_workers(const sweep& swept) { return swept.parameter == "workers"; }
bool is_by_load(const sweep& swept) { return swept.parameter == "load_percent"; }

blocks sweeps(const summary& all) {
  blocks shown;
  for (const sweep& swept : all.sweeps) {
    if (is_by_workers(swept) || is_by_load(swept)) {
      continue;
    }
    if (swept.smallest_tasks.empty()) {
      shown.emplace_back(sweep_chart(all, swept));
    } else {
      shown.emplace_back(
          illustration{swept.name, efficiency_plot(all, swept),
                       "The share of the cores' time that goes into the tasks' own work."});
      shown.emplace_back(smallest_tasks_table(swept));
    }
    shown.emplace_back(figures_table(title_of(swept), all, rows_of(all, swept)));
  }
  return shown;
}

blocks workers(const summary& all) {
  const auto chosen = sweeps_where(all, is_by_workers);
  if (chosen.empty()) {
    return {};
  }
  row_list rows;
  for (const sweep* swept : chosen) {
    std::ranges::copy(rows_of(all, *swept), std::back_inserter(rows));
  }
  return {illustration{"workers",
                       lead_plot("skua's ratio to the best other pool, by workers", all, chosen),
                       "Above 1x, skua leads. More workers than CPUs (" + fact(all, "usable_cpus") +
                           " here) measure oversubscription, not scaling."},
          standings_table("By workers", rows)};
}

blocks pools_by_workers(const summary& all) {
  blocks shown;
  for (const sweep* swept : sweeps_where(all, is_by_workers)) {
    shown.emplace_back(sweep_chart(all, *swept));
  }
  return shown;
}

blocks latency(const summary& all) {
  blocks shown;
  for (const sweep* swept : sweeps_where(all, is_by_load)) {
    shown.emplace_back(illustration{
        swept->name + " p50", sweep_plot("Median latency by load", all, *swept, &pool_summary::p50),
        range_caption});
    shown.emplace_back(
        illustration{swept->name, sweep_plot("p99 latency by load", all, *swept), range_caption});
    shown.emplace_back(illustration{swept->name + " cpu",
                                    sweep_plot("CPU time by load", all, *swept, &pool_summary::cpu),
                                    range_caption});
  }
  const row_list rows =
      rows_where(all, [](const row_description& row) { return row.suite == "latency"; });
  if (!rows.empty()) {
    shown.emplace_back(latency_table(all, rows));
  }
  return shown;
}

}  // namespace

std::vector<remark> cautions(const summary& all) {
  std::vector<remark> found;
  const auto warn_if = [&](bool holds, const std::string& text) {
    if (holds) {
      found.push_back({text, true});
    }
  };
  const std::string build = fact(all, "build_type");
  const std::string missing = fact(all, "missing_peers");
  warn_if(fact(all, "mode") == "smoke", "This was a smoke run, so its figures mean nothing.");
  warn_if(!build.starts_with("Rel"), "The build type was \"" + build + "\", not Release.");
  warn_if(!missing.empty(), "These peers were not installed, so not measured: " + missing + ".");
  warn_if(fact(all, "cpu_scaling_enabled") == "true", "The CPUs' frequency was free to change.");
  for (const row_summary& row : all.rows) {
    for (const pool_summary& each : row.pools) {
      warn_if(!each.error.empty(), each.pool + " failed in " + row.row.name + ": " + each.error);
    }
  }
  return found;
}

document describe(const summary& all) {
  const auto in_a_worker_sweep = [&](const row_description& row) {
    return std::ranges::any_of(all.sweeps, [&](const sweep& swept) {
      return is_by_workers(swept) && swept.workload == row.workload;
    });
  };
  const row_list basic = rows_where(all, [&](const row_description& row) {
    return row.suite == "quick" && (row.name == row.workload || !in_a_worker_sweep(row));
  });
  const row_list programs =
      rows_where(all, [](const row_description& row) { return row.suite == "programs"; });
  const row_list every_row = rows_where(all, [](const row_description&) { return true; });
  return {{"headline", "Summary", headline(all)},
          {"losses", "Where skua loses", losses(all)},
          {"machine", "Machine", {setting_table(all)}},
          {"features", "One feature at a time", standings("features", "Features", basic)},
          {"programs", "Whole programs", standings("programs", "Programs", programs)},
          {"sweeps", "Task size, producers and captures", sweeps(all)},
          {"latency", "Latency under load", latency(all)},
          {"workers", "Workers", workers(all)},
          {"pools-by-workers", "Each pool by workers", pools_by_workers(all)},
          {"everything",
           "Every figure",
           {figures_table("Every row and pool", all, every_row), cpu_table(all, every_row),
            work_table(all)}}};
}

}  // namespace bench::report

#include "report/tables.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "units.hpp"

namespace bench::report {
namespace {

constexpr const char* how_to_read =
    "Medians; lower is better. ± is half the interquartile range, and a figure without it comes "
    "from one repetition. A dash: the pool lacks the feature, or was not run.";

std::string as_best(const row_summary& row) {
  return row.best.empty() ? "-" : as_figure(row, row.best) + " " + row.best;
}

std::string as_outcome(verdict outcome) {
  return outcome == verdict::met ? "yes" : outcome == verdict::missed ? "NO" : "-";
}

// Empty if nothing is wrong with the row.
std::string shortfall(const row_summary& row) {
  const pool_summary* skua = row.find(skua_name);
  if (skua != nullptr && !skua->error.empty()) {
    return "failed: " + skua->error;
  }
  const auto own = measured(row, skua_name);
  const auto is_behind = [&](const std::string& pool) {
    const auto other = measured(row, pool);
    // Figures that print alike are a tie.
    return own && other && other->median < own->median && as_median(other) != as_median(own);
  };
  std::string faults;
  if (is_behind(row.best)) {
    const bool is_repeated = std::min(own->repetitions, measured(row, row.best)->repetitions) >= 3;
    faults += row.trails    ? "; behind"
              : is_repeated ? "; behind, not beyond the noise"
                            : "; behind, in few repetitions";
  }
  if (row.outcome == verdict::missed) {
    faults += "; misses " + describe_target(row.row.goal);
  }
  for (const std::string& pool : row.row.bystanders) {
    if (is_behind(pool)) {
      faults += "; behind " + pool + " (" + as_median(measured(row, pool)) + "), not counted";
    }
  }
  return faults.erase(0, 2);
}

table by_pool(table shown, const summary& all, const row_list& rows,
              const std::function<std::string(const row_summary&, std::string_view)>& cell) {
  std::vector<std::string> pools = all.pools;
  std::erase_if(pools, [&](const std::string& pool) {
    return std::ranges::none_of(rows, [&](const row_summary* row) { return row->find(pool); });
  });
  shown.headings.insert(shown.headings.end(), pools.begin(), pools.end());
  for (const row_summary* row : rows) {
    auto& added = shown.rows.emplace_back(table::row{row->row.name, {as_unit(row->row)}});
    for (const std::string& pool : pools) {
      added.cells.push_back(cell(*row, pool));
    }
  }
  return shown;
}

}  // namespace

table setting_table(const summary& all) {
  table shown{"Machine and versions", "What", {"This run"}};
  const auto add = [&](const std::string& label, const std::string& value) {
    if (!value.empty()) {
      shown.rows.push_back({label, {value}});
    }
  };
  for (const auto& [label, key] : {std::pair{"Date", "date"},
                                   {"Processor", "cpu_model"},
                                   {"Usable CPUs", "usable_cpus"},
                                   {"System", "system"},
                                   {"Compiler", "compiler"},
                                   {"Build type", "build_type"},
                                   {"skua's linkage", "linkage"},
                                   {"Kind of run", "mode"},
                                   {"Arguments", "arguments"},
                                   {"Workers, unless a row names them", "workers"}}) {
    add(label, fact(all, key));
  }
  for (const std::string& pool : all.pools) {
    add(pool, fact(all, "version." + pool));
  }
  return shown;
}

table standings_table(const std::string& title, const row_list& rows) {
  table shown{
      title,
      "Row",
      {"Unit", "skua", "Classic", "Best other", "Ratio", "CPU: skua / best", "Target", "Met"}};
  shown.note = std::string(how_to_read) + " The ratio is the best other pool's figure over skua's.";
  for (const row_summary* row : rows) {
    const auto cpu = [&](std::string_view pool) {
      return as_median(measured(*row, pool, &pool_summary::cpu));
    };
    shown.rows.push_back(
        {row->row.name,
         {as_unit(row->row), as_figure(*row, skua_name), as_figure(*row, classic_name),
          as_best(*row), as_ratio(row->ratio_to_best), cpu(skua_name) + " / " + cpu(row->best),
          describe_target(row->row.goal), as_outcome(row->outcome)}});
  }
  return shown;
}

table losses_table(const summary& all) {
  row_list rows;
  for (const row_summary& row : all.rows) {
    if (!shortfall(row).empty()) {
      rows.push_back(&row);
    }
  }
  std::ranges::sort(rows, {}, [](const row_summary* row) {
    // Ties keep the order of the run.
    return std::pair(row->ratio_to_best.value_or(measured(*row, skua_name) ? 1 : 0), row);
  });
  table shown{"Rows that skua loses, or where it misses its target",
              "Row",
              {"Unit", "skua", "Best other", "Ratio", "Shortfall"}};
  shown.note =
      "Beyond the noise means three repetitions or more of each pool, ranges that do not overlap, "
      "and medians more than 5% apart. A pool that skips what a row times is not counted.";
  for (const row_summary* row : rows) {
    shown.rows.push_back({row->row.name,
                          {as_unit(row->row), as_figure(*row, skua_name), as_best(*row),
                           as_ratio(row->ratio_to_best), shortfall(*row)}});
  }
  return shown;
}

table figures_table(const std::string& title, const summary& all, const row_list& rows) {
  return by_pool({title, "Row", {"Unit"}, {}, how_to_read}, all, rows, as_figure);
}

table cpu_table(const summary& all, const row_list& rows) {
  const table shown{"CPU time",
                    "Row",
                    {"Unit"},
                    {},
                    "Medians, for all threads of the process, so spinning shows here."};
  return by_pool(shown, all, rows, [](const row_summary& row, std::string_view pool) {
    return as_median(measured(row, pool, &pool_summary::cpu));
  });
}

table latency_table(const summary& all, const row_list& rows) {
  table shown{"Latency, and the CPU time spent for it",
              "Row",
              {"Pool", "Unit", "p50", "p99", "p99.9", "Stall", "CPU"}};
  shown.note =
      "From each request's intended send time. Medians of the repetitions. The stall is the "
      "machine's own longest pause: a tail of that size is not the pool's.";
  for (const row_summary* row : rows) {
    for (const std::string& pool : all.pools) {
      if (const pool_summary* found = row->find(pool)) {
        shown.rows.push_back(
            {row->row.name,
             {pool, as_unit(row->row), as_median(found->p50), as_figure(*row, pool),
              as_median(found->p999), as_median(found->stall), as_median(found->cpu)}});
      }
    }
  }
  return shown;
}

table smallest_tasks_table(const sweep& sizes) {
  table shown{
      "The smallest task that reaches " + skua::as_percent(efficient_enough) + " efficiency",
      "Pool",
      {"Task size"}};
  shown.note = "Interpolated between the measured sizes, and never below the smallest of them.";
  for (const auto& [pool, nanoseconds] : sizes.smallest_tasks) {
    shown.rows.push_back({pool, {nanoseconds ? skua::as_duration(nanoseconds) : "none measured"}});
  }
  return shown;
}

table work_table(const summary& all) {
  table shown{"What each workload does", "Workload", {"Work"}};
  std::set<std::string> listed;
  for (const row_summary& each : all.rows) {
    if (listed.insert(each.row.workload).second) {
      shown.rows.push_back({each.row.workload, {each.row.about}});
    }
  }
  return shown;
}

}  // namespace bench::report

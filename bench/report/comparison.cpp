#include "report/comparison.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "report/sections.hpp"
#include "report/words.hpp"
#include "results/quantile.hpp"
#include "units.hpp"

namespace bench::report {
namespace {

constexpr const char* rule =
    "A figure is marked better or worse if each run has three repetitions or more, their ranges do "
    "not overlap, and the medians are more than 5% apart. A machine's speed also drifts between "
    "runs, so where two other pools or more ran the row, the same must hold after allowing for "
    "their median change. If it does not, the figure moved with the others.";

enum class change { noise, too_few, with_the_others, better, worse, failed };

const char* as_words(change found) {
  switch (found) {
    case change::noise:
      return "within the noise";
    case change::too_few:
      return "too few repetitions";
    case change::with_the_others:
      return "moved with the others";
    case change::better:
      return "BETTER";
    case change::worse:
      return "WORSE";
    case change::failed:
      break;
  }
  return "FAILED";
}

// A row that both runs measured.
struct row_pair {
  const row_summary& before;
  const row_summary& after;

  // The later median over the earlier. A figure that prints as 0.00 would give only noise.
  std::optional<double> growth(std::string_view pool) const {
    const auto earlier = measured(before, pool);
    const auto later = measured(after, pool);
    if (!earlier || !later || earlier->median < smallest_divisor) {
      return std::nullopt;
    }
    return later->median / earlier->median;
  }

  // The serial run is no guide, as it moves no data between cores.
  std::optional<double> drift(std::string_view pool) const {
    std::vector<double> others;
    for (const pool_summary& other : after.pools) {
      const auto grown = growth(other.pool);
      if (grown && other.pool != pool && other.pool != serial_name) {
        others.push_back(*grown);
      }
    }
    return others.size() >= 2 && pool != serial_name ? std::optional(quantile(others, 0.5))
                                                     : std::nullopt;
  }

  change judge(std::string_view pool) const {
    if (!before.find(pool)->error.empty() || !after.find(pool)->error.empty()) {
      return change::failed;
    }
    const statistic earlier = measured(before, pool).value_or(statistic{});
    const statistic later = measured(after, pool).value_or(statistic{});
    if (!differ_beyond_noise(earlier, later)) {
      return std::min(earlier.repetitions, later.repetitions) < 3 ? change::too_few : change::noise;
    }
    statistic expected = earlier;
    for (double* value : {&expected.median, &expected.least, &expected.most}) {
      *value *= drift(pool).value_or(1);
    }
    const bool fell = later.median < earlier.median;
    if (!differ_beyond_noise(expected, later) || fell != (later.median < expected.median)) {
      return change::with_the_others;
    }
    return fell ? change::better : change::worse;
  }
};

std::string as_change(std::optional<double> growth) {
  return growth ? (*growth >= 1 ? "+" : "") + skua::as_count(100 * (*growth - 1)) + "%" : "-";
}

std::vector<block> differences_in_setting(const summary& before, const summary& after) {
  std::vector<block> found;
  std::set<std::string> keys{"arguments", "build_type", "compiler", "cpu_model",   "host_name",
                             "linkage",   "mode",       "system",   "usable_cpus", "workers"};
  for (const std::string& pool : before.pools) {
    if (std::ranges::count(after.pools, pool) > 0) {
      keys.insert("version." + pool);
    }
  }
  for (const std::string& key : keys) {
    if (fact(before, key) != fact(after, key)) {
      found.emplace_back(remark{"The runs differ in " + key + ": \"" + fact(before, key) +
                                    "\" before, \"" + fact(after, key) + "\" after.",
                                true});
    }
  }
  for (const auto& [when, run] : {std::pair{"Before: ", &before}, {"After: ", &after}}) {
    for (const remark& caution : cautions(*run)) {
      found.emplace_back(remark{when + caution.text, true});
    }
  }
  return found;
}

// The same name with another unit is other work.
const row_summary* counterpart(const summary& run, const row_description& row) {
  const auto found = std::ranges::find_if(run.rows, [&](const row_summary& each) {
    return each.row.name == row.name && each.row.unit == row.unit;
  });
  return found != run.rows.end() ? &*found : nullptr;
}

std::size_t figure_count(const summary& run) {
  std::size_t count = 0;
  for (const row_summary& row : run.rows) {
    count += row.pools.size();
  }
  return count;
}

}  // namespace

document compare(const summary& before, const summary& after, bool lists_all) {
  table listed{lists_all ? "Every figure in both runs" : "Differences",
               "Row",
               {"Pool", "Unit", "Before", "After", "Change", "Other pools", "Verdict"}};
  std::multiset<change> changes;
  for (const row_summary& later : after.rows) {
    const row_summary* earlier = counterpart(before, later.row);
    for (const std::string& pool : after.pools) {
      if (earlier == nullptr || earlier->find(pool) == nullptr || later.find(pool) == nullptr) {
        continue;
      }
      const row_pair both{*earlier, later};
      const change found = *changes.insert(both.judge(pool));
      if (lists_all || (found != change::noise && found != change::too_few)) {
        listed.rows.push_back(
            {later.row.name,
             {pool, as_unit(later.row), as_figure(*earlier, pool), as_figure(later, pool),
              as_change(both.growth(pool)), as_change(both.drift(pool)), as_words(found)}});
      }
    }
  }
  if (changes.empty()) {
    throw std::runtime_error("the two results have no row and pool in common");
  }

  const auto count = [&](change kind) { return std::to_string(changes.count(kind)); };
  std::vector<block> shown = differences_in_setting(before, after);
  if (!listed.rows.empty()) {
    shown.emplace_back(std::move(listed));
  }
  shown.emplace_back(
      remark{"Figures: " + count(change::better) + " better, " + count(change::worse) + " worse, " +
             count(change::failed) + " failed, " + count(change::with_the_others) +
             " moved with the others, " + count(change::noise) + " within the noise, " +
             count(change::too_few) + " with too few repetitions to tell, " +
             std::to_string(figure_count(before) + figure_count(after) - 2 * changes.size()) +
             " in one run only."});
  shown.emplace_back(remark{rule});
  return {{"comparison", "Comparison", shown}};
}

}  // namespace bench::report

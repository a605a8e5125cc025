#include "results/summary.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <format>
#include <tuple>

#include "results/quantile.hpp"

namespace bench {
namespace {

constexpr std::string_view efficiency_workload = "task-size";

std::optional<statistic> statistic_of(const pool_result& measured, std::string_view counter) {
  const auto found = measured.counters.find(counter);
  if (found == measured.counters.end() || found->second.empty()) {
    return std::nullopt;
  }
  return bench::statistic_of(found->second);
}

// What a task would take if every usable core did nothing but the tasks' work.
std::optional<double> ideal_figure(const row_description& row, double cpus) {
  if (row.workload != efficiency_workload || !row.parameters.contains("task_ns") || cpus < 1) {
    return std::nullopt;
  }
  return row.parameters.at("task_ns") / std::min(row.parameters.at("workers"), cpus);
}

pool_summary summarize(const pool_result& measured, std::optional<double> ideal) {
  pool_summary summed{measured.pool,
                      measured.error,
                      statistic_of(measured, "figure"),
                      statistic_of(measured, "cpu"),
                      statistic_of(measured, "p50"),
                      statistic_of(measured, "p99"),
                      statistic_of(measured, "p999"),
                      std::nullopt,
                      statistic_of(measured, "stall")};
  if (ideal && summed.figure && summed.figure->median > 0 && measured.pool != serial_name) {
    summed.efficiency = *ideal / summed.figure->median;
  }
  return summed;
}

std::optional<double> median_of(const pool_summary* pool) {
  return pool != nullptr && pool->figure ? std::optional(pool->figure->median) : std::nullopt;
}

const pool_summary* best_peer(const row_summary& summed) {
  const pool_summary* best = nullptr;
  for (const auto& each : summed.pools) {
    const bool competes = each.figure && each.pool != skua_name && each.pool != serial_name &&
                          std::ranges::count(summed.row.bystanders, each.pool) == 0;
    if (competes && (best == nullptr || each.figure->median < best->figure->median)) {
      best = &each;
    }
  }
  return best;
}

// The highest figure that meets the target, if the pool that it refers to was measured.
std::optional<double> limit(target goal, std::optional<double> best,
                            std::optional<double> classic) {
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

void judge(row_summary& summed) {
  const auto* peer = best_peer(summed);
  const auto* skua = summed.find(skua_name);
  summed.best = peer != nullptr ? peer->pool : "";
  if (skua == nullptr || !skua->figure) {
    return;
  }
  const double own = skua->figure->median;
  const auto best = median_of(peer);
  const auto classic = median_of(summed.find(classic_name));
  const auto ratio_to = [&](std::optional<double> other) {
    return other && own >= smallest_divisor ? std::optional(*other / own) : std::nullopt;
  };
  summed.ratio_to_best = ratio_to(best);
  summed.ratio_to_classic = ratio_to(classic);
  if (const auto highest = limit(summed.row.goal, best, classic)) {
    summed.outcome = own <= *highest ? verdict::met : verdict::missed;
  }
  summed.trails = best && own > *best && differ_beyond_noise(*skua->figure, *peer->figure);
}

std::optional<double> smallest_efficient(const summary& all, const sweep& sizes,
                                         std::string_view pool) {
  double last_size = 0;
  double last_efficiency = 0;
  for (const std::size_t place : sizes.rows) {
    const auto* measured = all.rows[place].find(pool);
    if (measured == nullptr || !measured->efficiency) {
      continue;
    }
    const double size = all.rows[place].row.parameters.at(sizes.parameter);
    const double efficiency = *measured->efficiency;
    if (efficiency >= efficient_enough) {
      const double share = (efficient_enough - last_efficiency) / (efficiency - last_efficiency);
      return last_size == 0 ? size : last_size * std::pow(size / last_size, share);
    }
    last_size = size;
    last_efficiency = efficiency;
  }
  return std::nullopt;
}

// The row's name without the part that gives this parameter.
std::string name_without(std::string name, const std::string& parameter) {
  if (const auto start = name.find('/' + parameter + ':'); start != std::string::npos) {
    name.erase(start, name.find('/', start + 1) - start);
  }
  return name;
}

std::vector<sweep> find_sweeps(const std::vector<row_summary>& rows) {
  std::vector<sweep> sweeps;
  for (std::size_t place = 0; place < rows.size(); ++place) {
    const auto& row = rows[place].row;
    for (const auto& [parameter, value] : row.parameters) {
      const auto name = name_without(row.name, parameter).append(" by ").append(parameter);
      auto found = std::ranges::find(sweeps, name, &sweep::name);
      if (found == sweeps.end()) {
        found = sweeps.insert(found, {name, row.workload, parameter, {}, {}});
      }
      const auto value_at = [&](std::size_t other) {
        return rows[other].row.parameters.at(found->parameter);
      };
      found->rows.insert(std::ranges::upper_bound(found->rows, value, {}, value_at), place);
    }
  }
  std::erase_if(sweeps, [](const sweep& each) { return each.rows.size() < 2; });
  return sweeps;
}

void add_smallest_tasks(const summary& all, sweep& sizes) {
  for (const auto& pool : all.pools) {
    const auto has_efficiency = [&](std::size_t place) {
      const auto* measured = all.rows[place].find(pool);
      return measured != nullptr && measured->efficiency;
    };
    if (sizes.parameter == "task_ns" && std::ranges::any_of(sizes.rows, has_efficiency)) {
      sizes.smallest_tasks.push_back({pool, smallest_efficient(all, sizes, pool)});
    }
  }
}

}  // namespace

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const double below = std::floor(place);
  return std::lerp(values[static_cast<std::size_t>(below)],
                   values[static_cast<std::size_t>(std::ceil(place))], place - below);
}

statistic statistic_of(const std::vector<double>& values) {
  const double median = quantile(values, 0.5);
  const double half_range = (quantile(values, 0.75) - quantile(values, 0.25)) / 2;
  const auto [least, most] = std::ranges::minmax(values);
  return {median, median == 0 ? 0 : half_range / std::abs(median), least, most, values.size()};
}

bool differ_beyond_noise(const statistic& one, const statistic& other) {
  const auto& lower = one.median < other.median ? one : other;
  const auto& higher = one.median < other.median ? other : one;
  return std::min(one.repetitions, other.repetitions) >= 3 && lower.most < higher.least &&
         higher.median > 1.05 * lower.median;
}

const pool_summary* row_summary::find(std::string_view pool) const {
  const auto found = std::ranges::find(pools, pool, &pool_summary::pool);
  return found != pools.end() ? &*found : nullptr;
}

bool is_listed_before(std::string_view pool, std::string_view other) {
  const auto rank = [](std::string_view name) {
    return std::tuple(name != serial_name, name != classic_name, name == skua_name, name);
  };
  return rank(pool) < rank(other);
}

summary summarize(const results& measured) {
  summary all{measured.context, {}, {}, {}};
  const double cpus =
      std::strtod(by_name<std::string>(all.context)["usable_cpus"].c_str(), nullptr);
  for (const auto& [row, pools] : measured.rows) {
    auto& summed = all.rows.emplace_back();
    summed.row = row;
    for (const auto& each : pools) {
      summed.pools.push_back(summarize(each, ideal_figure(row, cpus)));
      const auto place = std::ranges::lower_bound(all.pools, each.pool, is_listed_before);
      if (place == all.pools.end() || *place != each.pool) {
        all.pools.insert(place, each.pool);
      }
    }
    judge(summed);
  }
  all.sweeps = find_sweeps(all.rows);
  for (auto& each : all.sweeps) {
    add_smallest_tasks(all, each);
  }
  return all;
}

std::string describe_number(double value) {
  const double size = std::abs(value);
  return std::format("{:.{}f}", value, size < 9.995 ? 2 : size < 99.95 ? 1 : 0);
}

std::string describe_target(target goal) {
  if (goal.rule == target::kind::times_faster_than_best) {
    return std::format(">= {:.3g}x vs best", goal.value);
  }
  return std::format("<= {:.3g}{}", goal.value,
                     goal.rule == target::kind::at_most ? "" : " * classic");
}

}  // namespace bench

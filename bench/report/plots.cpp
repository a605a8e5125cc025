#include "report/plots.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <set>

#include "chart/colours.hpp"
#include "units.hpp"

namespace bench::report {
namespace {

namespace colours = skua::chart::colours;
using skua::chart::axis;
using skua::chart::curve;
using skua::chart::plot;
using skua::chart::reading;

// Figures print with two decimals, so no axis needs to go lower.
constexpr double least_shown = 0.01;

// Blue is skua's, and grey is for the serial run.
std::string colour_at(std::size_t place) {
  constexpr std::array others{colours::orange, colours::green,  colours::pink, colours::red,
                              colours::sky,    colours::violet, colours::olive};
  return others.at(place % others.size());
}

// The least and the most of some readings.
struct extent {
  double least = std::numeric_limits<double>::max();
  double most = 0;

  void include(const reading& more) {
    least = std::min(least, more.least);
    most = std::max(most, more.most);
  }

  axis decades(const axis::labeller& label) const {
    return axis::logarithmic(std::min(least, most), most, label, least_shown);
  }
};

extent extent_of(const std::vector<curve>& lines, extent covered = {}) {
  for (const curve& line : lines) {
    for (const curve::mark& mark : line.marks) {
      covered.include(mark.measured);
    }
  }
  return covered;
}

std::string ratio_tick(double ratio) { return as_round_number(ratio) + "x"; }

std::optional<reading> ratio_reading(const row_summary& row) {
  if (!row.ratio_to_best) {
    return std::nullopt;
  }
  const statistic own = *measured(row, skua_name);
  const statistic other = *measured(row, row.best);
  const double least = other.least / own.most;
  const double most = std::max(other.most / std::max(own.least, least_shown), *row.ratio_to_best);
  return reading{*row.ratio_to_best, least, most,
                 row.row.name + ": " + as_ratio(row.ratio_to_best) + " against " + row.best +
                     ", from " + as_ratio(least) + " to " + as_ratio(most)};
}

using reader = std::function<std::optional<reading>(const row_summary&)>;

void add_curve(std::vector<curve>& lines, curve line, const summary& all, const sweep& swept,
               const reader& read) {
  for (const std::size_t place : swept.rows) {
    const row_summary& row = all.rows[place];
    if (const auto value = read(row)) {
      line.marks.push_back({row.row.parameters.at(swept.parameter), *value});
    }
  }
  if (!line.marks.empty()) {
    lines.push_back(std::move(line));
  }
}

std::vector<curve> pool_curves(
    const summary& all, const sweep& swept,
    const std::function<std::optional<reading>(const pool_summary&)>& read) {
  std::vector<curve> lines;
  std::size_t peers = 0;
  for (const std::string& pool : all.pools) {
    const std::string colour = pool == skua_name     ? colours::blue
                               : pool == serial_name ? colours::slate
                                                     : colour_at(peers++);
    add_curve(lines, {{pool, colour}, {}, pool == skua_name}, all, swept,
              [&](const row_summary& row) {
                const pool_summary* found = row.find(pool);
                return found != nullptr ? read(*found) : std::nullopt;
              });
  }
  return lines;
}

// The measured values are the ticks, but for those that would crowd the one before.
axis parameter_axis(const std::vector<curve>& lines, const std::string& parameter) {
  std::set<double> values;
  for (const curve& line : lines) {
    for (const curve::mark& mark : line.marks) {
      values.insert(mark.x);
    }
  }
  axis across{.ticks = {}, .label = std::bind_front(as_parameter, parameter)};
  if (values.size() > 1) {
    across.from = *values.begin();
    across.to = *values.rbegin();
    across.is_logarithmic = across.from >= 1 && parameter != "load_percent";
  }
  for (const double value : values) {
    if (across.ticks.empty() ||
        across.position(value) - across.position(across.ticks.back()) > 0.08) {
      across.ticks.push_back(value);
    }
  }
  return across;
}

plot along(const std::string& parameter, const std::string& title, const std::vector<curve>& lines,
           const axis& up) {
  return skua::chart::curves(title, lines, parameter_axis(lines, parameter),
                             parameter_name(parameter), up);
}

}  // namespace

plot ratio_plot(const std::string& title, const row_list& rows) {
  std::vector<skua::chart::bar> bars;
  extent covered{1, 2};
  for (const row_summary* row : rows) {
    if (const auto ratio = ratio_reading(*row)) {
      const bool is_clear =
          differ_beyond_noise(*measured(*row, skua_name), *measured(*row, row->best));
      const char* colour = !is_clear ? colours::slate : row->trails ? colours::red : colours::blue;
      bars.push_back({row->row.name, *ratio, colour, as_ratio(ratio->value),
                      as_median(measured(*row, skua_name)) + " " + as_unit(row->row) + "; " +
                          row->best + " " + as_median(measured(*row, row->best))});
      covered.include(*ratio);
    }
  }
  // Whole decades would leave much of the plot empty.
  axis across = covered.decades(ratio_tick);
  across.from = std::max(across.from, covered.least / 1.1);
  across.to = covered.most * 1.1;
  std::vector<double> ticks;
  for (const double decade : across.ticks) {
    for (const double tick : {decade, 2 * decade, 5 * decade}) {
      const bool has_room = tick == decade || across.to / across.from < 500;
      if (has_room && tick >= across.from && tick <= across.to) {
        ticks.push_back(tick);
      }
    }
  }
  across.ticks = ticks;
  return skua::chart::bars(title, bars, across, 1);
}

plot sweep_plot(const std::string& title, const summary& all, const sweep& swept, measure which) {
  const std::string unit = as_unit(all.rows[swept.rows.front()].row);
  const auto lines =
      pool_curves(all, swept, [&](const pool_summary& each) -> std::optional<reading> {
        const auto& values = each.*which;
        if (!values) {
          return std::nullopt;
        }
        return reading{values->median, values->least, values->most,
                       each.pool + ": " + as_median(values) + " " + unit};
      });
  return along(swept.parameter, title + ", in " + unit + " (lower is better)", lines,
               extent_of(lines).decades(as_round_number));
}

plot efficiency_plot(const summary& all, const sweep& sizes) {
  const auto lines =
      pool_curves(all, sizes, [](const pool_summary& each) -> std::optional<reading> {
        if (!each.efficiency) {
          return std::nullopt;
        }
        const double ideal = *each.efficiency * each.figure->median;
        return reading{*each.efficiency, ideal / each.figure->most,
                       ideal / std::max(each.figure->least, least_shown),
                       each.pool + ": " + skua::as_percent(each.efficiency)};
      });
  const axis up{.ticks = {0, 0.2, 0.4, 0.6, 0.8, 1}, .label = skua::as_percent};
  return along(sizes.parameter, "Efficiency by task size (higher is better)", lines, up);
}

plot lead_plot(const std::string& title, const summary& all,
               const std::vector<const sweep*>& sweeps) {
  std::vector<curve> lines;
  for (const sweep* swept : sweeps) {
    const std::string name = swept->name.substr(0, swept->name.rfind(" by "));
    add_curve(lines, {{name, colour_at(lines.size())}, {}}, all, *swept, ratio_reading);
  }
  return along(sweeps.front()->parameter, title, lines,
               extent_of(lines, {1, 1}).decades(ratio_tick));
}

}  // namespace bench::report

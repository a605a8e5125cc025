#include "chart/charts.hpp"

#include <algorithm>
#include <map>

#include "chart/drawing.hpp"

namespace skua::chart {
namespace {

markup draw_boxes(const std::vector<box>& boxes, const std::vector<series>& legend,
                  const axis& across, double y, double height) {
  markup drawn;
  // Boxes without a tooltip share one path for each series, which keeps a timeline small.
  std::map<std::size_t, std::string> shared;
  for (const box& each : boxes) {
    const double top = std::clamp(each.top, 0.0, 1.0);
    const double high = (top - std::clamp(each.bottom, 0.0, top)) * height;
    const double x = x_of(across, each.from);
    const double wide = std::max(x_of(across, each.to) - x, 0.0);
    const double upper = y + (1 - top) * height;
    if (!each.tooltip.empty()) {
      // A gap tells neighbours apart, and the least size keeps an outlier in sight.
      const double lift = std::max(1.5 - high, 0.0);
      drawn += filled(rectangle(x, upper - lift, std::max(wide - 0.7, 0.7), high + lift),
                      legend.at(each.series).colour, 1, tooltip(each.tooltip));
    } else if (high > 0.01) {
      shared[each.series] += rectangle(x, upper, wide, high);
    }
  }
  markup below;
  for (const auto& [index, outline] : shared) {
    below += filled(outline, legend.at(index).colour);
  }
  return below + drawn;
}

}  // namespace

markup lanes(const std::string& title, const std::vector<lane>& rows,
             const std::vector<series>& legend, const axis& across) {
  markup drawn;
  const double top = draw_legend(drawn, legend);
  const double pitch = rows.size() <= 8 ? 36 : rows.size() <= 24 ? 24 : 16;
  const double bottom = top + pitch * static_cast<double>(rows.size());
  drawn += grid(across, top, bottom);
  double y = top;
  for (const lane& row : rows) {
    const double height = pitch * 0.85;
    drawn += faint(left, y, plot_width, height, 0.04) + row_label(y + height / 2, row.label);
    drawn += draw_boxes(row.boxes, legend, across, y, height);
    y += pitch;
  }
  return picture(title, bottom + line_height + 2, drawn);
}

markup area(const std::string& title, const std::vector<point>& points, const std::string& colour,
            const axis& across, const axis& up) {
  constexpr double top = 10;
  constexpr double bottom = 130;
  const auto y_of = [&](double value) { return bottom - up.position(value) * (bottom - top); };
  markup drawn = grid(across, top, bottom) + levels(up, top, bottom);
  std::string line;
  for (const point& each : points) {
    line += (line.empty() ? "M" : "L") + number(x_of(across, each.x)) + " " + number(y_of(each.y));
  }
  if (!points.empty()) {
    const std::string floor = "V" + number(bottom) + "H" + number(x_of(across, points.front().x));
    drawn += filled(line + floor, colour, 0.25) + stroked(line, colour, 1.5);
  }
  return picture(title, bottom + line_height + 2, drawn);
}

markup heatmap(const std::string& title, const std::vector<heat_row>& rows,
               const std::vector<std::string>& columns, const std::string& colour,
               const axis::labeller& label) {
  double most = 0;
  for (const heat_row& row : rows) {
    for (const double value : row.values) {
      most = std::max(most, value);
    }
  }
  const double wide = std::min(plot_width / static_cast<double>(columns.size()), 90.0);
  const double high = std::clamp(wide, 14.0, 34.0);
  const auto room_for = [](const std::string& words) {
    return letter_width * static_cast<double>(words.size()) + 4;
  };

  markup drawn;
  const bool figures_fit = room_for(label(most)) <= wide;
  double free_from = 0;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const double middle = left + wide * (static_cast<double>(column) + 0.5);
    const double half = room_for(columns[column]) / 2;
    if (middle - half >= free_from) {
      drawn += text(middle, 9, "middle", columns[column]);
      free_from = middle + half;
    }
  }
  double y = line_height;
  for (const heat_row& row : rows) {
    drawn += row_label(y + high / 2, row.label);
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const double x = left + wide * static_cast<double>(column);
      const double value = row.values.at(column);
      if (value <= 0) {
        drawn += faint(x, y, wide - 2, high - 2, 0.04);
        continue;
      }
      const std::string figure = label(value);
      drawn += filled(rectangle(x, y, wide - 2, high - 2), colour, 0.12 + 0.58 * value / most,
                      tooltip(row.label + ", " + columns[column] + ": " + figure));
      if (figures_fit) {
        drawn += text(x + wide / 2 - 1, y + high / 2 - 1, "middle", figure);
      }
    }
    y += high;
  }
  return picture(title, y, drawn);
}

}  // namespace skua::chart

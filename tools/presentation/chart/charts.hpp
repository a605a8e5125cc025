#pragma once

// Charts as SVG that needs no script or style sheet. Text takes the colour of the page around it.
// Labels are UTF-8 without control characters, and values are finite.

#include <string>
#include <vector>

#include "chart/axis.hpp"
#include "chart/markup.hpp"

namespace skua::chart {

/// An entry in a legend.
struct series {
  std::string name;
  std::string colour;
};

/// A rectangle in a lane. `from` and `to` are on the axis; `bottom` and `top` go from 0 to 1.
struct box {
  std::size_t series = 0;
  double from = 0;
  double to = 0;
  double bottom = 0;
  double top = 1;
  std::string tooltip = {};
};

struct lane {
  std::string label;
  std::vector<box> boxes;
};

struct point {
  double x = 0;
  double y = 0;
};

struct heat_row {
  std::string label;
  std::vector<double> values;
};

/// Rows of boxes over one axis: a timeline, a bar chart, or a histogram in each row.
markup lanes(const std::string& title, const std::vector<lane>& rows,
             const std::vector<series>& legend, const axis& across);

/// A line, filled below.
markup area(const std::string& title, const std::vector<point>& points, const std::string& colour,
            const axis& across, const axis& up);

/// A grid whose cells darken with their values. Each row has one value for each column.
markup heatmap(const std::string& title, const std::vector<heat_row>& rows,
               const std::vector<std::string>& columns, const std::string& colour,
               const axis::labeller& label);

}  // namespace skua::chart

#pragma once

// Charts of measured values, each with the range that its repetitions covered.

#include <string>
#include <vector>

#include "chart/charts.hpp"

namespace skua::chart {

struct reading {
  double value = 0;
  double least = 0;
  double most = 0;
  std::string tooltip;
};

struct plot {
  std::string title;
  double height = 0;
  markup drawn;

  /// To go inside a page.
  markup as_element() const;

  /// The text of an SVG file: the chart under its title, on a card whose colours are its own, so
  /// that it can be read on any page.
  std::string as_file() const;
};

struct bar {
  std::string label;
  reading measured;
  std::string colour;
  /// The value in words, and what it comes from. They stand to the right of the plot.
  std::string figure;
  std::string note;
};

/// Bars that grow to either side from `base`.
plot bars(const std::string& title, const std::vector<bar>& rows, const axis& across, double base);

struct curve {
  struct mark {
    double x = 0;
    reading measured;
  };

  series named;
  std::vector<mark> marks;
  bool stands_out = false;
};

plot curves(const std::string& title, const std::vector<curve>& lines, const axis& across,
            const std::string& across_name, const axis& up);

}  // namespace skua::chart

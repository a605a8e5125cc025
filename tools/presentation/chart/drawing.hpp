#pragma once

// The strokes that every kind of chart is made of.

#include <string>
#include <vector>

#include "chart/charts.hpp"

namespace skua::chart {

// In pixels. All charts share their margins, so that those with one axis line up.
inline constexpr double width = 1000;
inline constexpr double left = 170;
inline constexpr double plot_width = width - left - 36;
inline constexpr double line_height = 22;
inline constexpr double letter_width = 7.3;
inline constexpr double large_letter_width = 8.5;

std::string number(double value);
double x_of(const axis& across, double value);

/// Keeps the end of a long label, where a path has its file and line.
std::string shortened(const std::string& label, std::size_t letters = 22);

markup tooltip(const std::string& text);
markup text(double x, double y, const char* anchor, const markup& content);
markup row_label(double y, const std::string& label);

std::string rectangle(double x, double y, double wide, double high);
markup filled(const std::string& outline, const std::string& colour, double opacity = 1,
              const markup& content = {});
markup faint(double x, double y, double wide, double high, double opacity);
markup stroked(const std::string& outline, const std::string& colour, double thickness);

/// A rule and a label for each tick, across or up the plot.
markup grid(const axis& across, double top, double bottom);
markup levels(const axis& up, double top, double bottom);

/// Draws the legend from the top, and gives its height.
double draw_legend(markup& drawn, const std::vector<series>& legend);

markup picture(const std::string& title, double height, const markup& drawn);

}  // namespace skua::chart

#pragma once

#include <functional>
#include <string>
#include <vector>

namespace skua::chart {

/// A range of values, with round numbers to label.
struct axis {
  using labeller = std::function<std::string(double)>;

  /// From 0 to `most`, or to 1 if that is more. Ticks are whole numbers.
  static axis linear(double most, labeller label);

  /// From a power of ten to a higher one, covering both values. It starts no lower than `floor`.
  static axis logarithmic(double least, double most, labeller label, double floor = 1);

  /// Where a value lies, from 0 to 1. One outside the range lies at its edge.
  double position(double value) const;

  double from = 0;
  double to = 1;
  bool is_logarithmic = false;
  std::vector<double> ticks;
  labeller label;
};

}  // namespace skua::chart

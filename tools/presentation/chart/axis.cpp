#include "chart/axis.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace skua::chart {
namespace {

constexpr int most_steps = 6;

double power_of_ten_below(double value, double floor = 1) {
  return std::pow(10, std::floor(std::log10(std::max(value, floor))));
}

}  // namespace

axis axis::linear(double most, labeller label) {
  axis result{.to = std::max(most, 1.0), .ticks = {}, .label = std::move(label)};
  const double least_step = result.to / most_steps;
  const double unit = power_of_ten_below(least_step);
  const double multiple = least_step / unit;
  const double step = unit * (multiple <= 1 ? 1 : multiple <= 2 ? 2 : multiple <= 5 ? 5 : 10);
  for (int index = 0; index * step <= result.to; ++index) {
    result.ticks.push_back(index * step);
  }
  return result;
}

axis axis::logarithmic(double least, double most, labeller label, double floor) {
  std::vector<double> ticks{power_of_ten_below(least, floor)};
  do {
    ticks.push_back(ticks.back() * 10);
  } while (ticks.back() < most);
  return {ticks.front(), ticks.back(), true, ticks, std::move(label)};
}

double axis::position(double value) const {
  value = std::clamp(value, from, to);
  return is_logarithmic ? std::log(value / from) / std::log(to / from)
                        : (value - from) / (to - from);
}

}  // namespace skua::chart

#include "units.hpp"

#include <array>
#include <format>

namespace skua::inline presentation {
namespace {

constexpr const char* unknown = "unknown";

std::string with_decimals(double value, int decimals) {
  return std::format("{:.{}f}", value, decimals);
}

}  // namespace

std::string as_duration(std::optional<double> nanoseconds) {
  if (!nanoseconds) {
    return unknown;
  }
  constexpr std::array units{" ns", " µs", " ms", " s"};
  double value = *nanoseconds;
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) {
    value /= 1000;
  }
  const int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return with_decimals(value, decimals) + units[unit];
}

std::string time_tick(double nanoseconds) {
  std::string text = as_duration(nanoseconds);
  const std::size_t space = text.find(' ');
  if (text.contains('.')) {
    const std::size_t last = text.find_last_not_of('0', space - 1);
    const std::size_t end = text[last] == '.' ? last : last + 1;
    text.erase(end, space - end);
  }
  return nanoseconds > 0 ? text : "0";
}

std::string as_count(std::optional<double> count) {
  if (!count) {
    return unknown;
  }
  std::string digits = with_decimals(*count, 0);
  const std::size_t sign = digits.starts_with('-') ? 1 : 0;
  for (std::size_t end = digits.size(); end > sign + 3; end -= 3) {
    digits.insert(end - 3, 1, ',');
  }
  return digits;
}

std::string as_percent(std::optional<double> share) {
  if (!share) {
    return unknown;
  }
  return *share > 0 && *share < 0.01 ? "<1%" : as_count(*share * 100) + "%";
}

}  // namespace skua::inline presentation

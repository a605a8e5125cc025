#pragma once

// Figures as the report shows them. An empty optional is "unknown".

#include <optional>
#include <string>

namespace skua::inline presentation {

/// Three significant digits: "850 ns", "1.25 ms", "72.4 s".
std::string as_duration(std::optional<double> nanoseconds);

/// The same for a round number on an axis: "50 ms" for "50.0 ms".
std::string time_tick(double nanoseconds);

/// A whole number in groups of three digits: "1,250,000".
std::string as_count(std::optional<double> count);

/// 0.25 is "25%". Only 0 is "0%".
std::string as_percent(std::optional<double> share);

}  // namespace skua::inline presentation

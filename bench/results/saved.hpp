// Results as Google Benchmark's JSON.
#pragma once

#include <array>
#include <iosfwd>
#include <string>
#include <string_view>

#include "results/results.hpp"

namespace bench {

// Raised when a reader of the older format would misread the newer.
inline constexpr std::string_view saved_format = "1";

// Every repetition has them all, as the CSV format needs.
inline constexpr std::array<std::string_view, 6> counter_names{"figure", "cpu",  "p50",
                                                               "p99",    "p999", "stall"};

// For zeros Google Benchmark would write a NaN, which is not JSON.
inline constexpr double not_measured = -1;

// The value of "rows" in the context. It is JSON in a string, as the context holds only strings.
std::string describe_rows(const results& measured);

// Throws std::runtime_error, with a message for the user, unless skua-bench saved the text.
results read_results(std::istream& saved);

}  // namespace bench

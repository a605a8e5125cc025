#pragma once

#include <vector>

namespace bench {

// The value that `share` of the others are below, interpolated. There must be at least one.
double quantile(std::vector<double> values, double share);

}  // namespace bench

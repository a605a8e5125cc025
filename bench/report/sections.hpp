#pragma once

#include <vector>

#include "report/document.hpp"
#include "results/summary.hpp"

namespace bench::report {

// Why the figures may mislead: a smoke run, an unoptimised build, missing peers, failures.
std::vector<remark> cautions(const summary& all);

// The report on one result. It has the same sections whatever was measured.
document describe(const summary& all);

}  // namespace bench::report

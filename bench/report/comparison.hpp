#pragma once

#include "report/document.hpp"
#include "results/summary.hpp"

namespace bench::report {

// Lists the figures that differ beyond the noise, or all of them.
document compare(const summary& before, const summary& after, bool lists_all);

}  // namespace bench::report

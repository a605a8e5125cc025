#pragma once

#include <iosfwd>

#include "results/summary.hpp"

namespace bench {

// Prints the rows and pools that have results, and how skua stands against each row's target.
void print_table(std::ostream& out, const summary& all);

}  // namespace bench

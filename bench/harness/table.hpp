#pragma once

#include <iosfwd>
#include <span>

#include "harness/contender.hpp"

namespace bench {

// Prints the rows and pools that have results, and how skua stands against each row's target.
void print_table(std::ostream& out, std::span<const contender> pools);

}  // namespace bench

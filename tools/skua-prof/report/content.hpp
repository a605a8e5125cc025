#pragma once

// What a report says, whatever its format. Names in the results are not yet escaped.

#include <string>
#include <vector>

#include "diagnosis/diagnose.hpp"
#include "recording.hpp"
#include "table.hpp"

namespace skua::prof {

/// One line on the process.
std::string overview(const recording& recorded);

/// What to say in place of findings.
std::string without_findings(const recording& recorded);

/// "costs 1.20 s of worker time in pool io".
std::string cost_of(const finding& found);

/// What limits the figures: damage, sampling and missing signals.
std::vector<std::string> caveats(const recording& recorded);

/// The pool's name, with its id if another pool has that name.
std::string title_of(const recording& recorded, const pool& one);
std::string summary_of(const pool& one);
std::string name_of(const pool& one, const thread& worker);

/// With the most own time first.
std::vector<const site*> busiest_sites(const pool& one);

/// Tables without rows are left out.
std::vector<table> pool_tables(const pool& one);
std::vector<table> mutex_tables(const recording& recorded);

}  // namespace skua::prof

#pragma once

#include "report/document.hpp"
#include "report/words.hpp"

namespace bench::report {

// The machine, the build and the versions.
table setting_table(const summary& all);

// skua against the classic pool and the best of the others, with its targets.
table standings_table(const std::string& title, const row_list& rows);

// The rows where skua fails, is behind any pool or misses its target, the worst first.
table losses_table(const summary& all);

// A column for each pool.
table figures_table(const std::string& title, const summary& all, const row_list& rows);
table cpu_table(const summary& all, const row_list& rows);

table latency_table(const summary& all, const row_list& rows);
table smallest_tasks_table(const sweep& sizes);
table work_table(const summary& all);

}  // namespace bench::report

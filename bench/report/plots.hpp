#pragma once

#include "report/document.hpp"
#include "report/words.hpp"

namespace bench::report {

// A bar for each row that has a ratio to the best other pool.
skua::chart::plot ratio_plot(const std::string& title, const row_list& rows);

// A line for each pool, along a sweep.
skua::chart::plot sweep_plot(const std::string& title, const summary& all, const sweep& swept,
                             measure which = &pool_summary::figure);
skua::chart::plot efficiency_plot(const summary& all, const sweep& sizes);

// A line for each sweep: skua's ratio to the best other pool. They share their parameter.
skua::chart::plot lead_plot(const std::string& title, const summary& all,
                            const std::vector<const sweep*>& sweeps);

}  // namespace bench::report

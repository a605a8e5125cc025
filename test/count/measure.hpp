#pragma once

#include <cstddef>

#include "loads.hpp"

namespace skua::count {

// `counts`, for each task.
struct rates {
  double shared_writes;
  double hottest_line;
  double shared_reads;
  double probes;
  double wakes;
  double heavy_fences;
  double at_work;  // the mean number of tasks in progress
};

// Runs the load on a new machine, in a child process. Throws if that fails.
rates measure(const load& subject, std::size_t workers, bool list_code = false);

}  // namespace skua::count

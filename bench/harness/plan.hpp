// Which pools run which rows.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "harness/command_line.hpp"
#include "harness/contender.hpp"
#include "results/results.hpp"

namespace bench {

// One row for one pool.
struct cell {
  repetition_function run;
  pool_result result;
  std::size_t planned = 0;  // The repetitions that the command line asks for.
  std::size_t done = 0;
  seconds spent{};
};

struct planned_row {
  const row* workload;
  settings chosen;
  row_description description;
  std::vector<cell> cells;
};

// False once the cell has failed, or has had its repetitions.
bool wants_more(const cell& measured, const settings& chosen);

// The pool follows the workload, and the parameters follow the pool: "nested/skua/workers:8".
std::string name_of(const planned_row& planned, const cell& measured);

// Throws std::invalid_argument, with a message for the user, if the choices make no sense.
std::vector<planned_row> make_plan(const command_line& arguments, std::span<const contender> pools);

// The names that --pools and --workloads take.
void print_choices(std::ostream& out, std::span<const contender> pools);

// Leaves out the cells that were never asked to run.
std::vector<row_result> results_of(std::span<const planned_row> plan);

}  // namespace bench

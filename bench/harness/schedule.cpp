#include "harness/schedule.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <ostream>

#include "harness/isolate.hpp"
#include "harness/progress.hpp"

namespace bench {
namespace {

void take_turn(cell& measured, const settings& chosen) {
  const auto start = std::chrono::steady_clock::now();
  const auto found = run_isolated(measured.run, chosen);
  measured.spent += std::chrono::steady_clock::now() - start;
  ++measured.done;
  auto& counters = measured.result.counters;
  counters["figure"].push_back(found.figure);
  if (found.cpu) {
    counters["cpu"].push_back(*found.cpu);
  }
  if (found.latency) {
    counters["p50"].push_back(found.latency->p50);
    counters["p99"].push_back(found.latency->p99);
    counters["p999"].push_back(found.latency->p999);
    counters["stall"].push_back(found.latency->stall);
  }
}

bool measure_row(planned_row& planned, progress& shown) {
  auto& cells = planned.cells;
  const auto unfinished = [&](const cell& each) { return wants_more(each, planned.chosen); };
  bool passed = true;
  for (std::size_t turn = 0; std::ranges::any_of(cells, unfinished); ++turn) {
    // A different pool goes first in each round.
    auto& measured = cells[(turn + turn / cells.size()) % cells.size()];
    if (!unfinished(measured)) {
      continue;
    }
    shown.show(planned);
    try {
      take_turn(measured, planned.chosen);
    } catch (const std::exception& error) {
      measured.result.error = error.what();
      measured.result.counters.clear();
      shown.clean_line() << name_of(planned, measured) << " FAILED: " << error.what() << '\n';
      passed = false;
    }
  }
  return passed;
}

}  // namespace

bool measure_in_turns(std::span<planned_row> plan) {
  progress shown(plan);
  bool passed = true;
  for (auto& planned : plan) {
    passed = measure_row(planned, shown) && passed;
  }
  shown.clean_line();
  return passed;
}

}  // namespace bench

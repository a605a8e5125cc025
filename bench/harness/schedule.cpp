#include "harness/schedule.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <exception>
#include <iostream>
#include <string>
#include <utility>

#include "harness/isolate.hpp"

namespace bench {
namespace {

// Keeps the quick run to about two minutes.
bool has_run_enough(std::size_t repetitions, seconds spent) {
  // One stray repetition cannot move the median of three.
  constexpr std::size_t fewest_for_a_median = 3;
  constexpr seconds budget_with_a_median{0.6};
  // Repetitions as long as this even out their own noise.
  constexpr seconds budget_without{3};
  return spent >= (repetitions >= fewest_for_a_median ? budget_with_a_median : budget_without);
}

bool wants_more(const cell& measured, const settings& chosen) {
  return measured.result.error.empty() && measured.done < measured.planned &&
         !(chosen.trims_repetitions && has_run_enough(measured.done, measured.spent));
}

// What a repetition is taken to cost until one has run.
seconds first_guess(const planned_row& planned) {
  const double slowness = planned.workload->is_timed() ? planned.workload->slowness : 16;
  return slowness * (seconds(0.08) / planned.chosen.shrink + 1.5 * planned.chosen.min_time);
}

seconds time_left_in(const cell& measured, const settings& chosen, seconds each) {
  cell foreseen{
      nullptr, {{}, measured.result.error, {}}, measured.planned, measured.done, measured.spent};
  for (; wants_more(foreseen, chosen); ++foreseen.done) {
    foreseen.spent += each;
  }
  return foreseen.spent - measured.spent;
}

// The guesses are scaled by how wrong those for the cells that have run turned out to be.
seconds time_left(std::span<const planned_row> plan) {
  // Keeps the first few cells from swinging the estimate.
  constexpr seconds inertia{5};
  seconds guessed = inertia;
  seconds found = inertia;
  for (const auto& planned : plan) {
    for (const auto& each : planned.cells) {
      if (each.done > 0) {
        guessed += first_guess(planned);
        found += each.spent / each.done;
      }
    }
  }
  seconds left{};
  for (const auto& planned : plan) {
    for (const auto& each : planned.cells) {
      left += time_left_in(
          each, planned.chosen,
          each.done > 0 ? each.spent / each.done : first_guess(planned) * (found / guessed));
    }
  }
  return left;
}

std::string describe(seconds time) {
  const auto whole = std::lround(std::ceil(time.count()));
  return (whole >= 60 ? std::to_string(whole / 60) + " min " : "") + std::to_string(whole % 60) +
         " s";
}

// A terminal gets one line that rewrites itself, and a log gets a line per row.
class progress {
 public:
  explicit progress(std::span<const planned_row> plan) : plan_(plan) {}

  void show(const planned_row& current) {
    const bool is_new = &current != std::exchange(shown_, &current);
    started_ += is_new ? 1 : 0;
    if (on_terminal_ || is_new) {
      clean_line() << "row " << started_ << " of " << rows_ << ", about "
                   << describe(time_left(plan_)) << " left: " << current.description.name
                   << (on_terminal_ ? "" : "\n");
    }
  }

  std::ostream& clean_line() const { return std::cerr << (on_terminal_ ? "\r\033[K" : ""); }

 private:
  std::span<const planned_row> plan_;
  std::size_t rows_ = results_of(plan_).size();
  std::size_t started_ = 0;
  const planned_row* shown_ = nullptr;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
};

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

#include "harness/progress.hpp"

#include <unistd.h>

#include <cmath>
#include <iostream>
#include <string>
#include <utility>

namespace bench {
namespace {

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

}  // namespace

progress::progress(std::span<const planned_row> plan)
    : plan_(plan), rows_(results_of(plan).size()), on_terminal_(isatty(STDERR_FILENO) != 0) {}

void progress::show(const planned_row& current) {
  const bool is_new = &current != std::exchange(shown_, &current);
  started_ += is_new ? 1 : 0;
  if (on_terminal_ || is_new) {
    clean_line() << "row " << started_ << " of " << rows_ << ", about "
                 << describe(time_left(plan_)) << " left: " << current.description.name
                 << (on_terminal_ ? "" : "\n");
  }
}

std::ostream& progress::clean_line() const { return std::cerr << (on_terminal_ ? "\r\033[K" : ""); }

}  // namespace bench

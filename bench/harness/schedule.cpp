#include "harness/schedule.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <iostream>
#include <vector>

#include "harness/isolate.hpp"

namespace bench {
namespace {

struct turn {
  std::string_view pool;
  cell* measured;
};

std::vector<turn> plan_turns(std::span<contender> pools) {
  std::vector<turn> turns;
  for (std::size_t row_index = 0; row_index < pools.front().cells.size(); ++row_index) {
    bool any_left = true;
    for (std::size_t repetition = 0; any_left; ++repetition) {
      any_left = false;
      for (std::size_t place = 0; place < pools.size(); ++place) {
        // A different pool goes first each time.
        auto& pool = pools[(place + repetition) % pools.size()];
        if (repetition < pool.cells[row_index].planned) {
          turns.push_back({pool.name, &pool.cells[row_index]});
          any_left = true;
        }
      }
    }
  }
  return turns;
}

// Keeps the whole run to about two minutes.
bool has_run_enough(const cell& measured) {
  // One stray repetition cannot move the median of three.
  constexpr std::size_t fewest_for_a_median = 3;
  constexpr seconds budget_with_a_median{0.6};
  // Repetitions as long as this even out their own noise.
  constexpr seconds budget_without{3};
  return measured.spent >=
         (measured.results.size() >= fewest_for_a_median ? budget_with_a_median : budget_without);
}

void take_turn(cell& measured, const settings& chosen) {
  if (measured.error.empty() && !(chosen.trims_repetitions && has_run_enough(measured))) {
    const auto start = std::chrono::steady_clock::now();
    measured.results.push_back(run_isolated(measured.run, chosen));
    measured.spent += std::chrono::steady_clock::now() - start;
  }
}

}  // namespace

bool measure_in_turns(std::span<contender> pools, const settings& chosen) {
  // A terminal gets one line that rewrites itself, and a log gets a line per row.
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  const char* const erase_line = on_terminal ? "\r\033[K" : "";
  const auto turns = plan_turns(pools);
  for (std::size_t index = 0; index < turns.size(); ++index) {
    const auto [pool, measured] = turns[index];
    const row* workload = measured->workload;
    if (on_terminal || index == 0 || workload != turns[index - 1].measured->workload) {
      std::cerr << erase_line << "run " << index + 1 << " of " << turns.size() << ": "
                << workload->name << (on_terminal ? "" : "\n");
    }
    try {
      take_turn(*measured, chosen);
    } catch (const std::exception& error) {
      measured->error = error.what();
      measured->results.clear();
      std::cerr << erase_line << workload->name << '/' << pool << " FAILED: " << error.what()
                << '\n';
    }
  }
  std::cerr << erase_line;
  return std::ranges::all_of(turns, [](const turn& each) { return each.measured->error.empty(); });
}

}  // namespace bench

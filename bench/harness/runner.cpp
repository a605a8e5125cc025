// Google Benchmark can only run repetitions back to back or shuffled over the whole run, and
// neither keeps the pools of one row close in time. So it makes two passes: the first only shows
// which repetitions its flags ask for, and the second reports what was measured in between.
#include "harness/runner.hpp"

#include <benchmark/benchmark.h>

#include <iostream>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "harness/schedule.hpp"
#include "results/saved.hpp"

namespace bench {
namespace {

// Google Benchmark's versions keep this type in different namespaces.
using benchmark_entry = std::remove_pointer_t<decltype(benchmark::RegisterBenchmark(
    "", std::declval<void (*)(benchmark::State&)>()))>;

class silent_reporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Run>&) override {}
};

void report(benchmark::State& state, const row& workload, const pool_result& result,
            std::size_t repetition) {
  for (const auto name : counter_names) {
    const auto found = result.counters.find(name);
    state.counters[std::string(name)] =
        found != result.counters.end() ? found->second.at(repetition) : not_measured;
  }
  while (state.KeepRunning()) {
    if (workload.is_timed()) {
      state.SetIterationTime(state.counters["figure"] *
                             (workload.measured_in == unit::nanoseconds ? 1e-9 : 1e-6));
    }
  }
}

benchmark_entry* register_cell(const planned_row& planned, cell& measured) {
  const row& workload = *planned.workload;
  const auto repetition = [&, reported = std::size_t{0}](benchmark::State& state) mutable {
    state.SetLabel(planned.description.name);
    if (!measured.result.error.empty()) {
      state.SkipWithError(measured.result.error.c_str());
    } else if (measured.done == 0) {
      ++measured.planned;
      state.SkipWithError("not measured yet");
    } else {
      report(state, *planned.workload, measured.result, reported++);
    }
  };
  auto* added = benchmark::RegisterBenchmark(name_of(planned, measured).c_str(), repetition);
  added->Iterations(1)->UseManualTime()->Unit(
      workload.measured_in == unit::nanoseconds ? benchmark::kNanosecond : benchmark::kMicrosecond);
  if (!workload.is_timed()) {
    // Memory hardly varies, and takes seconds to measure.
    added->Repetitions(1);
  }
  return added;
}

bool initialize(std::vector<std::string>& arguments) {
  std::vector<char*> argv;
  argv.reserve(arguments.size());
  for (auto& argument : arguments) {
    argv.push_back(argument.data());
  }
  int argc = static_cast<int>(argv.size());
  benchmark::Initialize(&argc, argv.data());
  return !benchmark::ReportUnrecognizedArguments(argc, argv.data());
}

}  // namespace

bool run_benchmarks(command_line arguments, std::span<planned_row> plan, results& measured) {
  if (!initialize(arguments.forwarded)) {
    return false;
  }
  std::vector<std::pair<const cell*, benchmark_entry*>> registered;
  for (auto& planned : plan) {
    for (auto& each : planned.cells) {
      registered.emplace_back(&each, register_cell(planned, each));
    }
  }

  silent_reporter silent;
  if (benchmark::RunSpecifiedBenchmarks(&silent) == 0) {
    std::cerr << "The filter only narrows the chosen workloads. --full chooses them all.\n";
    return false;
  }
  const bool passed = measure_in_turns(plan);
  measured.rows = results_of(plan);
  // Nothing was run if the flags only asked for the list of names.
  if (measured.rows.empty()) {
    return passed;
  }
  for (const auto& [each, entry] : registered) {
    if (each->result.error.empty() && each->done < each->planned) {
      entry->Repetitions(static_cast<int>(each->done));
    }
  }
  for (const auto& [key, value] : measured.context) {
    benchmark::AddCustomContext(key, value);
  }
  benchmark::AddCustomContext("rows", describe_rows(measured));
  benchmark::RunSpecifiedBenchmarks(arguments.has_format ? nullptr : &silent);
  return passed;
}

}  // namespace bench

// Google Benchmark can only run repetitions back to back or shuffled over the whole run, and
// neither keeps the pools of one row close in time. So it makes two passes: the first only shows
// which repetitions its flags ask for, and the second reports what was measured in between.
#include "harness/runner.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "harness/schedule.hpp"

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

void report(benchmark::State& state, const row& workload, const measurement& result) {
  while (state.KeepRunning()) {
    if (workload.is_timed()) {
      state.SetIterationTime(result.figure *
                             (workload.measured_in == unit::nanoseconds ? 1e-9 : 1e-6));
    }
  }
  state.counters["figure"] = result.figure;
  // Always present, because the CSV format needs the same counters in every row.
  state.counters["cpu"] = result.cpu.value_or(0);
}

benchmark_entry* register_cell(std::string_view pool, cell& measured) {
  const row& workload = *measured.workload;
  const auto repetition = [&measured, reported = std::size_t{0}](benchmark::State& state) mutable {
    if (!measured.error.empty()) {
      state.SkipWithError(measured.error.c_str());
    } else if (measured.results.empty()) {
      ++measured.planned;
      state.SkipWithError("not measured yet");
    } else {
      report(state, *measured.workload, measured.results.at(reported++));
    }
  };
  const auto name = std::string(workload.name).append("/").append(pool);
  auto* added = benchmark::RegisterBenchmark(name.c_str(), repetition);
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

bool run_benchmarks(command_line arguments, std::span<contender> pools) {
  if (!initialize(arguments.forwarded)) {
    return false;
  }
  benchmark::AddCustomContext("workers", std::to_string(arguments.chosen.workers));
  std::vector<std::pair<const cell*, benchmark_entry*>> registered;
  for (auto& pool : pools) {
    for (auto& measured : pool.cells) {
      if (measured.run != nullptr) {
        registered.emplace_back(&measured, register_cell(pool.name, measured));
      }
    }
  }

  silent_reporter silent;
  if (benchmark::RunSpecifiedBenchmarks(&silent) == 0) {
    return false;
  }
  const bool passed = measure_in_turns(pools, arguments.chosen);
  for (const auto& [measured, entry] : registered) {
    if (measured->error.empty() && measured->results.size() < measured->planned) {
      entry->Repetitions(static_cast<int>(measured->results.size()));
    }
  }
  // Nothing was run if the flags only asked for the list of names.
  if (std::ranges::any_of(pools, &contender::took_part)) {
    benchmark::RunSpecifiedBenchmarks(arguments.has_format ? nullptr : &silent);
  }
  return passed;
}

}  // namespace bench

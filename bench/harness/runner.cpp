#include "harness/runner.hpp"

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <chrono>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "harness/isolate.hpp"

namespace bench {
namespace {

// The table takes the place of Google Benchmark's lines.
class silent_reporter : public benchmark::BenchmarkReporter {
  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Run>&) override {}
};

// One line that rewrites itself on a terminal, and an occasional line in a log.
class progress {
 public:
  // Zero stands for an unknown number of runs.
  void expect(std::size_t runs) { expected_ = runs; }

  void starting(const std::string& name) {
    ++started_;
    if (on_terminal_ || started_ % runs_per_logged_line == 0) {
      clear();
      std::cerr << "run " << started_ << (expected_ != 0 ? " of " + std::to_string(expected_) : "")
                << ": " << name << (on_terminal_ ? "" : "\n");
    }
  }

  void clear() const {
    if (on_terminal_) {
      std::cerr << "\r\033[K";
    }
  }

 private:
  static constexpr std::size_t runs_per_logged_line = 20;

  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  std::size_t expected_ = 0;
  std::size_t started_ = 0;
};

void report(benchmark::State& state, const row& workload, const measurement& result) {
  if (workload.is_timed()) {
    state.SetIterationTime(result.figure *
                           (workload.measured_in == unit::nanoseconds ? 1e-9 : 1e-6));
  }
  state.counters["figure"] = result.figure;
  // Always present, because the CSV format needs the same counters in every row.
  state.counters["cpu"] = result.cpu.value_or(0);
}

class runner {
 public:
  explicit runner(const command_line& arguments) : arguments_(arguments) {}

  void add(std::string_view pool, cell& measured) {
    const row& workload = *measured.workload;
    const auto name = std::string(workload.name).append("/").append(pool);
    auto* added = benchmark::RegisterBenchmark(
        name.c_str(), [this, name, &measured](auto& state) { repeat_once(state, name, measured); });
    // The child process decides how often its work repeats, and does its own timing.
    added->Iterations(1)->UseManualTime()->Unit(workload.measured_in == unit::nanoseconds
                                                    ? benchmark::kNanosecond
                                                    : benchmark::kMicrosecond);
    if (workload.is_timed()) {
      runs_ += arguments_.repetitions;
    } else {
      // Memory hardly varies, and takes seconds to measure.
      added->Repetitions(1);
      ++runs_;
    }
  }

  bool run() {
    progress_.expect(benchmark::GetBenchmarkFilter().empty() ? runs_ : 0);
    silent_reporter silent;
    const auto matched =
        benchmark::RunSpecifiedBenchmarks(arguments_.has_format ? nullptr : &silent);
    progress_.clear();
    return matched != 0 && !failed_;
  }

 private:
  void repeat_once(benchmark::State& state, const std::string& name, cell& measured) {
    progress_.starting(name);
    while (state.KeepRunning()) {
      try {
        measured.results.push_back(run_isolated(measured.run, arguments_.chosen));
        report(state, *measured.workload, measured.results.back());
        progress_.clear();
      } catch (const std::exception& error) {
        failed_ = true;
        progress_.clear();
        std::cerr << name << " FAILED: " << error.what() << '\n';
        state.SkipWithError(error.what());
      }
    }
  }

  const command_line& arguments_;
  progress progress_;
  std::size_t runs_ = 0;
  bool failed_ = false;
};

}  // namespace

bool run_benchmarks(command_line arguments, std::span<contender> pools) {
  std::vector<char*> argv;
  argv.reserve(arguments.forwarded.size());
  for (auto& argument : arguments.forwarded) {
    argv.push_back(argument.data());
  }
  int argc = static_cast<int>(argv.size());
  benchmark::Initialize(&argc, argv.data());
  if (benchmark::ReportUnrecognizedArguments(argc, argv.data())) {
    return false;
  }
  benchmark::AddCustomContext("workers", std::to_string(arguments.chosen.workers));

  runner all(arguments);
  for (auto& pool : pools) {
    for (auto& measured : pool.cells) {
      if (measured.run != nullptr) {
        all.add(pool.name, measured);
      }
    }
  }
  const bool passed = all.run();
  benchmark::Shutdown();
  return passed;
}

}  // namespace bench

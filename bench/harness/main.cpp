#include <sys/utsname.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <iostream>
#include <skua/thread_pool.hpp>
#include <string>

#include "harness/command_line.hpp"
#include "harness/contender.hpp"
#include "harness/isolate.hpp"
#include "harness/plan.hpp"
#include "harness/runner.hpp"
#include "harness/table.hpp"
#include "results/saved.hpp"

namespace bench {
namespace {

// Asks skua in a child process, since this one must never hold a pool.
std::size_t usable_cpus() {
  const auto default_size = [](const settings&) {
    return measurement{static_cast<double>(skua::thread_pool().size())};
  };
  return static_cast<std::size_t>(run_isolated(default_size, {}).figure);
}

std::string cpu_model() {
  std::ifstream cpus("/proc/cpuinfo");
  for (std::string line; std::getline(cpus, line);) {
    if (const auto colon = line.find(": ");
        line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
  return "unknown";
}

std::string system_name() {
  utsname names{};
  uname(&names);
  return std::string(names.sysname) + ' ' + names.release + ' ' + names.machine;
}

std::string joined(const auto& numbers, char separator) {
  std::string text;
  for (const auto number : numbers) {
    text.append(text.empty() ? 0 : 1, separator).append(std::to_string(number));
  }
  return text;
}

const char* mode_of(const command_line& arguments) {
  if (arguments.smoke) {
    return "smoke";
  }
  const auto is_given = [](const auto& each) { return !each.second.empty(); };
  if (!arguments.workloads.empty() || std::ranges::any_of(arguments.values, is_given)) {
    return "chosen";
  }
  return arguments.full ? "full" : "quick";
}

by_name<std::string> context_of(const command_line& arguments, std::span<const contender> pools) {
  const auto cpus = std::to_string(arguments.chosen.cpus);
  const auto& workers = arguments.values.at(parameters::workers.name);
  by_name<std::string> context{{"skua_bench_format", std::string(saved_format)},
                               {"cpu_model", cpu_model()},
                               {"usable_cpus", cpus},
                               {"system", system_name()},
                               {"compiler", SKUA_BENCH_COMPILER},
                               {"build_type", SKUA_BENCH_BUILD_TYPE},
                               {"linkage", SKUA_BENCH_LINKAGE},
                               {"missing_peers", SKUA_BENCH_MISSING_PEERS},
                               {"version.skua", SKUA_BENCH_SKUA_VERSION},
                               {"mode", mode_of(arguments)},
                               {"arguments", arguments.arguments},
                               {"workers", workers.empty() ? cpus : joined(workers, ',')}};
  for (const auto& pool : pools) {
    if (!pool.version.empty()) {
      context[std::string("version.").append(pool.name)] = joined(pool.version, '.');
    }
  }
  return context;
}

void print_heading(const by_name<std::string>& context) {
  std::cerr << context.at("usable_cpus") << " usable CPUs, " << context.at("compiler") << ", "
            << context.at("linkage")
            << " skua. Workers in each pool, unless a row says otherwise: " << context.at("workers")
            << '\n';
  if (const auto& missing = context.at("missing_peers"); !missing.empty()) {
    std::cerr << "Skipped, as they were not found at build time: " << missing << '\n';
  }
  if (context.at("mode") == "smoke") {
    std::cerr << "This is a smoke run: it checks results, and its figures mean nothing.\n";
  }
#ifndef __OPTIMIZE__
  std::cerr << "This build is not optimised, so its figures mean nothing.\n";
#endif
}

bool run(command_line arguments) {
  auto& pools = contenders();
  std::ranges::sort(pools, is_listed_before, &contender::name);
  if (arguments.lists) {
    print_choices(std::cout, pools);
    return true;
  }
  arguments.chosen.cpus = usable_cpus();
  auto plan = make_plan(arguments, pools);
  results measured{context_of(arguments, pools), {}};
  print_heading(measured.context);
  const bool passed = run_benchmarks(arguments, plan, measured);
  print_table(arguments.has_format ? std::cerr : std::cout, summarize(measured));
  return passed;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    return bench::run(bench::parse_command_line(argc, argv)) ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
  }
}

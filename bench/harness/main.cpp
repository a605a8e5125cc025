#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <skua/thread_pool.hpp>
#include <tuple>

#include "harness/command_line.hpp"
#include "harness/contender.hpp"
#include "harness/isolate.hpp"
#include "harness/runner.hpp"
#include "harness/table.hpp"

namespace bench {
namespace {

// Asks skua in a child process, since this one must never hold a pool.
std::size_t usable_cpus() {
  const auto default_size = [](const settings&) {
    return measurement{static_cast<double>(skua::thread_pool().size())};
  };
  return static_cast<std::size_t>(run_isolated(default_size, {}).figure);
}

void print_heading(const settings& chosen) {
  std::cerr << "Workers in each pool: " << chosen.workers << '\n';
  if (const char* missing = SKUA_BENCH_MISSING_PEERS; *missing != '\0') {
    std::cerr << "Skipped, as they were not found at build time: " << missing << '\n';
  }
  if (chosen.shrink != 1) {
    std::cerr << "This is a smoke run: it checks results, and its figures mean nothing.\n";
  }
#ifndef __OPTIMIZE__
  std::cerr << "This build is not optimised, so its figures mean nothing.\n";
#endif
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  auto arguments = bench::parse_command_line(argc, argv);
  if (arguments.chosen.workers == 0) {
    arguments.chosen.workers = bench::usable_cpus();
  }
  bench::print_heading(arguments.chosen);

  auto& pools = bench::contenders();
  std::ranges::sort(pools, {}, [](const bench::contender& pool) {
    return std::tuple(pool.name != bench::serial_name, pool.name != bench::classic_name,
                      pool.name == bench::skua_name, pool.name);
  });
  const bool passed = bench::run_benchmarks(arguments, pools);
  bench::print_table(arguments.has_format ? std::cerr : std::cout, pools);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

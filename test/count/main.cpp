#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "measure.hpp"

namespace skua::count {
namespace {

constexpr std::array<std::size_t, 4> pool_sizes{2, 8, 64, 256};

struct column {
  const char* name;
  double rates::* rate;
  int decimals;
  double noise;  // a rise this small is no growth, however small the count
};

constexpr std::array columns{column{"Shared writes", &rates::shared_writes, 2, 0.1},
                             column{"Hottest line", &rates::hottest_line, 3, 0.01},
                             column{"Shared reads", &rates::shared_reads, 2, 0.1},
                             column{"Probes", &rates::probes, 2, 0.5},
                             column{"Wakes", &rates::wakes, 4, 0.005},
                             column{"Heavy fences", &rates::heavy_fences, 4, 0.002}};

void print_head() {
  std::printf("| Load | Workers |");
  for (const column& each : columns) {
    std::printf(" %s |", each.name);
  }
  std::printf(" At work |\n| --- | ---: |");
  for (std::size_t i = 0; i <= columns.size(); ++i) {
    std::printf(" ---: |");
  }
  std::printf("\n");
}

rates print_row(const load& subject, std::size_t workers, bool list_code = false) {
  const rates found = measure(subject, workers, list_code);
  std::printf("| %s | %zu |", std::string(subject.name).c_str(), workers);
  for (const column& each : columns) {
    std::printf(" %.*f |", each.decimals, found.*each.rate);
  }
  std::printf(" %.1f |\n", found.at_work);
  return found;
}

// A cost in proportion to the pool would be four times as high in the large one.
std::vector<std::string> faults_of(const load& subject) {
  constexpr std::size_t small_pool = 64;
  constexpr std::size_t large_pool = 256;
  constexpr double least_gain = 2.75;

  print_head();
  const rates small = print_row(subject, small_pool);
  const rates large = print_row(subject, large_pool);
  std::vector<std::string> faults;
  for (const column& each : columns) {
    const double most_growth =
        subject.scans_threads && each.rate == &rates::shared_reads ? 3 : 1.75;
    if (large.*each.rate > (most_growth * small.*each.rate) + each.noise) {
      faults.push_back(std::string(each.name) + ": the count grows with the pool");
    }
  }
  if (large.hottest_line > subject.most_on_one_line) {
    faults.emplace_back("Too many tasks write to one line");
  }
  // Either would make the rest pass for nothing.
  if (large.at_work < least_gain * small.at_work) {
    faults.emplace_back("The larger pool leaves its workers idle");
  }
  if (large.shared_writes == 0 || large.shared_reads == 0) {
    faults.emplace_back("The library is not instrumented");
  }
  return faults;
}

load load_named(std::string_view name) {
  const auto found = std::ranges::find(loads(), name, &load::name);
  if (found == loads().end() && name != planted_write().name) {
    throw std::invalid_argument("no load is called " + std::string(name));
  }
  return found != loads().end() ? *found : planted_write();
}

std::size_t pool_size(std::string_view text) {
  const auto* found =
      std::ranges::find(pool_sizes, text, [](std::size_t size) { return std::to_string(size); });
  if (found == pool_sizes.end()) {
    throw std::invalid_argument("the workers must be 2, 8, 64 or 256");
  }
  return *found;
}

bool run(const std::vector<std::string_view>& words) {
  if (words.size() == 1 && words[0] == "table") {
    print_head();
    for (const load& subject : loads()) {
      for (const std::size_t workers : pool_sizes) {
        print_row(subject, workers);
      }
    }
    return true;
  }
  if (words.size() == 2 && words[0] == "check") {
    const auto faults = faults_of(load_named(words[1]));
    for (const std::string& fault : faults) {
      std::puts(fault.c_str());
    }
    return faults.empty();
  }
  if (words.size() == 3 && words[0] == "code") {
    print_row(load_named(words[1]), pool_size(words[2]), true);
    return true;
  }
  throw std::invalid_argument("usage: skua-count table | check LOAD | code LOAD WORKERS");
}

}  // namespace
}  // namespace skua::count

int main(int argc, char** argv) {
  try {
    return skua::count::run({argv + 1, argv + argc}) ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "skua-count: %s\n", error.what());
    return EXIT_FAILURE;
  }
}

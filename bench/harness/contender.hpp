// The pools in this build. Each pool's source file adds itself before main starts.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "harness/row.hpp"
#include "results/results.hpp"

namespace bench {

namespace suites {
inline constexpr std::string_view quick = "quick";
inline constexpr std::string_view sweeps = "sweeps";
inline constexpr std::string_view latency = "latency";
inline constexpr std::string_view programs = "programs";
}  // namespace suites

using repetition_function = measurement (*)(const settings&);

struct offer {
  const row* workload;
  std::string_view suite;
  repetition_function run;  // Null if the pool lacks the feature.
};

struct contender {
  std::string_view name;
  std::vector<int> version;  // Empty where the build knows it, or there is none.
  bool takes_many_producers;
  std::vector<offer> offers;  // The same workloads in the same order for every pool.
};

std::vector<contender>& contenders();

contender& add_contender(std::string_view name, std::initializer_list<int> version,
                         bool takes_many_producers);

}  // namespace bench

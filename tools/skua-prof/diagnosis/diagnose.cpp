#include "diagnosis/diagnose.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "diagnosis/rules.hpp"

namespace skua::prof {
namespace {

void examine(const usage& use, std::vector<finding>& findings) {
  double explained_ns = 0;
  const auto weigh = [&](suspicion found) {
    if (found && use.matters(found->cost_ns)) {
      explained_ns += found->cost_ns;
      found->pool = use.subject.name;
      findings.push_back(std::move(*found));
    }
  };
  for (const auto rule :
       {tasks_too_small, wake_storm, queue_contention, blocked_workers, lock_contention,
        cpu_throttling, oversubscription, imbalance, producer_bound}) {
    weigh(rule(use));
  }
  weigh(overload(use, explained_ns));
}

}  // namespace

std::vector<finding> diagnose(const recording& run) {
  std::vector<finding> findings;
  for (const pool& each : run.pools) {
    examine(usage(run, each), findings);
  }
  std::ranges::sort(findings, std::greater{}, &finding::cost_ns);
  return findings;
}

}  // namespace skua::prof

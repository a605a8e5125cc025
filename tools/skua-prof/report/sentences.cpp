#include <algorithm>
#include <format>

#include "report/content.hpp"
#include "units.hpp"

namespace skua::prof {
namespace {

template <class Test>
bool any_site(const recording& recorded, Test test) {
  return std::ranges::any_of(recorded.pools,
                             [&](const pool& one) { return std::ranges::any_of(one.sites, test); });
}

std::string quota_of(const cpu_quota& quota) {
  return std::format("CPU quota {:g}, throttled in {} of {} periods for {}", quota.quota_cpus,
                     as_count(quota.throttled_periods), as_count(quota.periods),
                     as_duration(quota.throttled_ns));
}

}  // namespace

std::string overview(const recording& recorded) {
  return "Process " + std::to_string(recorded.pid) + ", recorded for " +
         as_duration(recorded.duration_ns) + ". CPUs " + as_count(recorded.cpus) + ", CPU time " +
         as_duration(recorded.process_cpu_ns) + ". " +
         (recorded.cgroup ? quota_of(*recorded.cgroup) : "CPU quota none or unknown") + ".";
}

std::string without_findings(const recording& recorded) {
  return recorded.pools.empty() ? "No pool was recorded." : "No findings.";
}

std::string cost_of(const finding& found) {
  return "costs " + as_duration(found.cost_ns) + " of worker time" +
         (found.pool.empty() ? "" : " in pool " + found.pool);
}

std::vector<std::string> caveats(const recording& recorded) {
  std::vector<std::string> all = recorded.damage;
  if (!recorded.complete) {
    all.push_back(
        "The program was killed, skipped its exit handlers or is still running. This covers the "
        "first " +
        as_duration(recorded.duration_ns) + ".");
  }
  if (recorded.pools_omitted > 0) {
    all.push_back("Pools left out of the recording to bound its memory: " +
                  as_count(recorded.pools_omitted) + ".");
  }
  if (any_site(recorded, [](const site& each) { return each.sampled(); })) {
    all.emplace_back(
        "Jobs were sampled. Where a site has fewer timed jobs than jobs, its times are estimates, "
        "and its max is the longest that was timed. Job counts are exact.");
  }
  if (any_site(recorded, [](const site& each) {
        return each.split.measured_ns > 0 && !each.split.waiting_for_cpu_ns;
      })) {
    all.emplace_back(
        "This system does not tell waiting for a CPU from being asleep, so both are unknown.");
  }
  return all;
}

std::string title_of(const recording& recorded, const pool& one) {
  const bool shared = std::ranges::any_of(
      recorded.pools, [&](const pool& other) { return &other != &one && other.name == one.name; });
  return "Pool " + one.name + (shared ? " #" + std::to_string(one.id) : "");
}

std::string summary_of(const pool& one) {
  double deepest = 0;
  for (const sample& each : one.samples) {
    deepest = std::max(deepest, each.queued);
  }
  return "Threads " + as_count(one.threads) + " (at most " + as_count(one.peak_threads) +
         " alive), for " + as_duration(one.duration_ns) + ". Tasks: " + as_count(one.completed) +
         " completed, " + as_count(one.failed) + " failed, " + as_count(one.cancelled) +
         " cancelled, " + as_count(one.rejected) + " rejected. Deepest queue seen " +
         as_count(one.samples.empty() ? std::nullopt : std::optional(deepest)) +
         (one.capacity ? "; capacity " + as_count(one.capacity) + ", which blocked producers for " +
                             as_duration(one.guests.full_queue_ns) + "."
                       : "; capacity unbounded.");
}

std::string name_of(const pool& one, const thread& worker) {
  return worker.number ? one.name + "-" + std::to_string(*worker.number) : "outside threads";
}

}  // namespace skua::prof

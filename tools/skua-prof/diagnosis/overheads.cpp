#include <algorithm>

#include "diagnosis/rules.hpp"
#include "units.hpp"

namespace skua::prof {
namespace {

// A system call on each side, and the delay until the sleeper runs.
constexpr double wake_ns = 25e3;
// A try at the global queue that misses the cache a few times, and the part that each job adds.
constexpr double fair_dequeue_ns = 500;
constexpr double fair_dequeued_job_ns = 20;
// A lost race moves a cache line there and back.
constexpr double lost_steal_ns = 200;

bool is_small(const site& jobs) { return jobs.own.p50_ns.value_or(small_job_ns) < small_job_ns; }

}  // namespace

suspicion tasks_too_small(const usage& use) {
  const auto small_count = [](const site& jobs) { return is_small(jobs) ? jobs.count : 0; };
  const site* worst = largest(use.subject.sites, small_count);
  if (worst == nullptr || !is_small(*worst)) {
    return std::nullopt;
  }
  // A site whose median is small may still do its real work in a few long jobs.
  const double useful_ns = sum(use.subject.sites, [](const site& jobs) {
    return excess(jobs.own.total_ns, is_small(jobs) ? jobs.count * small_job_ns : 0);
  });
  const double making_ns = excess(sum(use.subject.producers, producer_cpu_ns), use.guest_jobs_ns);
  const double cost_ns =
      std::min(sum(use.subject.sites, small_count) * small_job_ns,
               excess(use.busy_ns + use.of_workers(&thread::searching_ns) + making_ns,
                      useful_ns * use.correction));
  return finding{
      .cause = "tasks_too_small",
      .site = worst->label,
      .evidence = as_count(worst->count) + " jobs ran for a median of " +
                  as_duration(worst->own.p50_ns) + " each, about what it costs to schedule one.",
      .advice = worst->kind == "fork"
                    ? "Stop forking below a cut-off, so that each branch runs for a few "
                      "microseconds."
                    : "Give each job a few microseconds of work: batch the items, or use "
                      "parallel_for and leave the grain to it.",
      .cost_ns = cost_ns};
}

suspicion wake_storm(const usage& use) {
  const site* worst = largest(use.subject.sites, &site::after_wake);
  if (worst == nullptr) {
    return std::nullopt;
  }
  const double wakes = use.of_workers(&thread::wakes);
  const double idle_ns =
      sum(use.intervals, [](const interval& span) { return span.asleep_ns + span.searching_ns; });
  return finding{.cause = "wake_storm",
                 .site = worst->after_wake > 0 ? worst->label : "",
                 .evidence = "Workers were woken " + as_count(wakes) + " times for " +
                             as_count(use.of_workers(&thread::started)) + " jobs, once every " +
                             as_duration(ratio(use.active_ns, wakes)) + ". " +
                             as_percent(ratio(use.of_workers(&thread::useless_wakes), wakes)) +
                             " of the wakes found nothing to do.",
                 .advice =
                     "Submit work in batches rather than one task at a time, or raise "
                     "pool_options::spin above the gap between tasks.",
                 .cost_ns = std::min(wakes * wake_ns, idle_ns)};
}

suspicion queue_contention(const usage& use) {
  const double tries = use.of_workers(&thread::dequeues);
  const double spent_ns = use.of_workers(&thread::dequeue_ns);
  const double lost = use.of_workers(&thread::steals_lost);
  const double fair_ns =
      tries * fair_dequeue_ns + use.of_workers(&thread::dequeued_jobs) * fair_dequeued_job_ns;
  // The total is scaled up from a sample, in which one preempted try could outweigh all the rest.
  const double usual_ns = std::min(spent_ns, tries * use.subject.dequeue.p99_ns.value_or(0));
  const site* worst = largest(use.subject.sites, &site::made_by_guests);
  return finding{.cause = "queue_contention",
                 .site = worst != nullptr && worst->made_by_guests > 0 ? worst->label : "",
                 .evidence = "Workers spent " + as_duration(spent_ns) + " at the global queue, " +
                             as_duration(ratio(spent_ns, tries)) + " a try, and lost " +
                             as_count(lost) +
                             " races to steal. Outside threads that used the pool: " +
                             as_count(use.subject.guest_threads) + ".",
                 .advice =
                     "Submit from fewer threads, or submit one task that makes the others: a "
                     "worker's own tasks bypass the global queue.",
                 .cost_ns = excess(usual_ns, fair_ns) + lost * lost_steal_ns};
}

}  // namespace skua::prof

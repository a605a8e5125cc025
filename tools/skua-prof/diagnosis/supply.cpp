#include <algorithm>

#include "diagnosis/rules.hpp"
#include "units.hpp"

namespace skua::prof {
namespace {

// A job is long if it takes this many times the pool's median, or this share of the run.
constexpr double long_job_factor = 4;
constexpr double long_job_share = 0.25;
// A producer with less on its hands than this could go faster if it had more to submit.
constexpr double busy_producer_share = 0.75;
// The system call that wakes a worker, as the producer feels it.
constexpr double waking_ns = 10e3;
constexpr double least_stream_of_jobs = 20;
// A thread that hands over less of its work than this, and less often, only has chores for the
// pool.
constexpr double least_handed_over_share = 0.05;
constexpr double longest_stream_gap_ns = 1e6;
// A batch fills the queue in a moment and then drains. Overload goes on filling it.
constexpr double least_growth_ns = 50e6;
constexpr double least_growth_share = 0.2;

double median_job_ns(const pool& subject) {
  distribution all;
  for (const site& jobs : subject.sites) {
    all.buckets.insert(all.buckets.end(), jobs.own.buckets.begin(), jobs.own.buckets.end());
  }
  std::ranges::sort(all.buckets, {}, &bucket::from_ns);
  return all.percentile(0.5).value_or(0);
}

double time_in_jobs_above(const distribution& times, double limit_ns) {
  return sum(times.buckets, [&](const bucket& each) {
    const double middle_ns = (each.from_ns + each.to_ns) / 2;
    return middle_ns >= limit_ns ? middle_ns * each.count : 0;
  });
}

// The most that the queue gained from a low point to a later high one.
struct growth {
  double tasks = 0;
  double length_ns = 0;
};

growth largest_growth(const usage& use) {
  growth most;
  growth current;
  for (const interval& span : use.intervals) {
    current.tasks += span.queued_after - span.queued_before;
    current.length_ns += span.made > 0 ? span.length_ns : 0;
    if (current.tasks <= 0) {
      current = {};
    } else if (current.tasks > most.tasks) {
      most = current;
    }
  }
  return most;
}

}  // namespace

suspicion imbalance(const usage& use) {
  const double median_ns = median_job_ns(use.subject);
  const double long_ns = std::min(long_job_factor * median_ns, long_job_share * use.active_ns);
  const double others = excess(use.width, 1);
  // Idle workers beyond the number of CPUs could not have helped.
  const double usable_share = ratio(others, excess(use.subject.threads, 1));
  const auto harm_ns = [&](const site& jobs) {
    // A job that is long because it slept or was preempted belongs to another rule.
    const double computing_share = ratio(on_cpu_ns(jobs), jobs.own.total_ns);
    const double idle_ns = jobs.idle_beside_ns * usable_share;
    return std::min(idle_ns, time_in_jobs_above(jobs.own, long_ns) * others) * computing_share;
  };
  const site* worst = largest(use.subject.sites, harm_ns);
  if (worst == nullptr) {
    return std::nullopt;
  }
  // A long job in the background holds nobody up.
  const double awaited_ns =
      use.subject.guests.waiting_ns + use.guest_jobs_ns + use.of_workers(&thread::waiting_ns);
  return finding{.cause = "imbalance",
                 .site = worst->label,
                 .evidence = "The longest of these jobs ran for " + as_duration(worst->own.max_ns) +
                             ", and the pool's median job for " + as_duration(median_ns) +
                             ". Other workers were idle for " + as_duration(worst->idle_beside_ns) +
                             " meanwhile.",
                 .advice =
                     "Split the long jobs so that idle workers can steal the pieces, with "
                     "parallel_for, fork_join or a smaller grain, or start the longest first.",
                 .cost_ns = std::min(sum(use.subject.sites, harm_ns), awaited_ns * others)};
}

suspicion producer_bound(const usage& use) {
  const producer* feeder = largest(use.subject.producers, &producer::made);
  if (feeder == nullptr || feeder->made < least_stream_of_jobs) {
    return std::nullopt;
  }
  const time_split& split = feeder->split;
  const double awake_ns = producer_cpu_ns(*feeder) + split.waiting_for_cpu_ns.value_or(0);
  const double free_ns = split.measured_ns - feeder->waiting_ns - feeder->full_queue_ns;
  // Running a loop's pieces is not producing, and the price of submitting has its own rules.
  const double in_skua_ns = use.guest_jobs_ns + feeder->made * small_job_ns +
                            std::min(feeder->made, use.of_workers(&thread::wakes)) * waking_ns;
  const double making_ns = excess(std::min(awake_ns, free_ns), in_skua_ns);
  const double busy_share = ratio(making_ns, split.measured_ns);
  const bool only_chores = use.computing_ns < least_handed_over_share * making_ns &&
                           making_ns > longest_stream_gap_ns * feeder->made;
  if (busy_share < busy_producer_share || only_chores) {
    return std::nullopt;
  }
  // The producer needs a CPU too.
  const double usable = std::min(use.subject.threads, excess(use.cpus, 1));
  const double starved_ns = sum(use.intervals, [&](const interval& span) {
    return span.made > 0 ? excess(usable * span.length_ns, span.running_ns + span.blocked_ns) : 0;
  });
  return finding{
      .cause = "producer_bound",
      .site = feeder->site.value_or(""),
      .evidence =
          "Workers had nothing to do for " + as_duration(starved_ns) +
          " while the producer was busy " + as_percent(busy_share) + " of the time. It took " +
          as_duration(ratio(making_ns, feeder->made)) + " to make a job, and a job took " +
          as_duration(ratio(use.jobs_ns, sum(use.subject.sites, &site::count))) + " to run.",
      .advice =
          "Move the work that prepares each task into the task, or produce from several "
          "threads. More workers will not help.",
      .cost_ns = std::min(starved_ns, usable * split.measured_ns)};
}

suspicion overload(const usage& use, double explained_ns) {
  const pool& subject = use.subject;
  const site* worst = largest(subject.sites, own_ns);
  if (worst == nullptr) {
    return std::nullopt;
  }
  const double running_ns = use.of_workers(&thread::running_ns);
  const double job_ns = ratio(running_ns, use.of_workers(&thread::started));
  const growth rise = largest_growth(use);
  const bool sustained =
      rise.length_ns >= std::max(least_growth_ns, least_growth_share * use.active_ns);
  // The worker time that it would have taken to keep up.
  const double missing_ns = ((sustained ? rise.tasks : 0) + subject.rejected) * job_ns +
                            std::min(subject.guests.full_queue_ns, use.active_ns);
  // Without the other faults every job would be shorter, and the workers would have time to spare.
  const double mended_share = 1 - std::min(1.0, ratio(explained_ns, use.busy_ns));
  return finding{
      .cause = "overload",
      .site = worst->label,
      .evidence = (sustained ? "The queue grew by " + as_count(rise.tasks) + " tasks in " +
                                   as_duration(rise.length_ns)
                             : "The queue was full: producers were blocked for " +
                                   as_duration(subject.guests.full_queue_ns) + " and " +
                                   as_count(subject.rejected) + " tasks were rejected") +
                  ". These jobs waited up to " + as_duration(worst->queued.max_ns) +
                  " to run for " + as_duration(worst->own.mean_ns()) + ".",
      .advice = std::string("Work arrives faster than the workers finish it. Make these jobs "
                            "cheaper, or add ") +
                (subject.threads < use.cpus ? "workers." : "CPUs.") +
                (subject.capacity ? "" : " Set pool_options::capacity to bound the delay."),
      .cost_ns = excess(missing_ns * mended_share, explained_ns)};
}

}  // namespace skua::prof

// The OS's own account tells a job that sleeps from one that waits for a CPU. No rule here guesses
// one from the other, so preemption cannot pass for blocking.

#include <algorithm>
#include <string>

#include "diagnosis/rules.hpp"
#include "units.hpp"

namespace skua::prof {
namespace {

// What the OS cannot account for counts as asleep, such as time that a hypervisor took. A site
// must sleep for more of its time than that would explain.
constexpr double least_asleep_share = 1.0 / 3;

double scaled_ns(const site& jobs, std::optional<double> part_ns) {
  return jobs.own.total_ns * ratio(part_ns.value_or(0), jobs.split.measured_ns);
}

double undeclared_sleep_ns(const site& jobs) {
  const double asleep_ns = excess(scaled_ns(jobs, jobs.split.asleep_ns), jobs.lock_wait_ns);
  const double unhindered_ns =
      excess(jobs.own.total_ns, scaled_ns(jobs, jobs.split.waiting_for_cpu_ns));
  return asleep_ns >= least_asleep_share * unhindered_ns ? asleep_ns : 0;
}

double workers_cpu_ns(const usage& use) {
  return sum(use.subject.workers,
             [](const thread& each) { return each.on_cpu_ns.value_or(each.running_ns); });
}

// Time that workers had a job and were off the CPU, as far as the OS puts it down to waiting for
// one. A searching worker yields on purpose, so its wait does not count.
double preempted_ns(const usage& use, double if_unknown_ns) {
  return std::min(excess(use.of_workers(&thread::running_ns), workers_cpu_ns(use)),
                  sum(use.subject.workers, [&](const thread& each) {
                    return each.waiting_for_cpu_ns.value_or(if_unknown_ns);
                  }));
}

// The kernel counts a stopped CPU once, however many workers were queued on it. The cgroup may
// hold other processes too, so the cost is at most what this pool's jobs were seen to lose.
double throttled_ns(const usage& use) {
  if (!use.run.cgroup) {
    return 0;
  }
  const double workers_per_cpu =
      std::max(1.0, ratio(use.subject.threads, use.run.cpus.value_or(0)));
  return std::min(use.run.cgroup->throttled_ns * workers_per_cpu, preempted_ns(use, use.active_ns));
}

// Time in blocking_scopes, while tasks waited, that no spare thread made up for.
double uncovered_ns(const usage& use) {
  return sum(use.intervals, [&](const interval& span) {
    const double vacant_ns =
        excess(use.subject.threads * span.length_ns, span.running_ns + span.searching_ns);
    // Short of the limit, a spare is on its way and may only be waiting for a CPU.
    const double occupied =
        ratio(span.running_ns + span.waiting_ns + span.blocked_ns, span.length_ns);
    const bool at_limit = occupied > use.subject.peak_threads - 0.5;
    return span.has_backlog() && at_limit ? std::min(span.blocked_ns, vacant_ns) : 0;
  });
}

}  // namespace

suspicion blocked_workers(const usage& use) {
  const auto& sites = use.subject.sites;
  const double backlog_share =
      ratio(sum(use.intervals,
                [](const interval& span) { return span.has_backlog() ? span.running_ns : 0; }),
            sum(use.intervals, &interval::running_ns));
  const double uncovered_share = ratio(uncovered_ns(use), sum(sites, &site::blocked_ns));
  const auto harm_ns = [&](const site& jobs) {
    // The queue's depth leaves out joined jobs, but their caller is always waiting.
    return undeclared_sleep_ns(jobs) * use.correction * (is_joined(jobs) ? 1 : backlog_share) +
           jobs.blocked_ns * uncovered_share;
  };
  const site* worst = largest(sites, harm_ns);
  if (worst == nullptr) {
    return std::nullopt;
  }
  const double asleep_ns = undeclared_sleep_ns(*worst) * use.correction;
  const bool declared = worst->blocked_ns * uncovered_share > asleep_ns;
  // Sleeping costs nothing while other workers keep every CPU busy.
  const double unused_ns = excess(use.cpus * use.active_ns, use.computing_ns);
  const double cost_ns = sum(sites, harm_ns);
  return finding{
      .cause = "blocked_workers",
      .site = worst->label,
      .evidence = declared
                      ? "Workers were in a blocking_scope for " + as_duration(uncovered_ns(use)) +
                            " while tasks waited and no spare stood in. Threads: " +
                            as_count(use.subject.peak_threads) + "."
                      : "These jobs were asleep in the OS for " + as_duration(asleep_ns) + ", " +
                            as_percent(ratio(undeclared_sleep_ns(*worst), own_ns(*worst))) +
                            " of their time, while other work waited for a worker.",
      .advice = declared ? "Raise pool_options::max_spare_threads."
                         : "Put a skua::blocking_scope around the call that blocks, so that a "
                           "spare thread stands in. If it is a std::mutex, change it to "
                           "skua::mutex to see who holds it.",
      .cost_ns = use.matters(unused_ns) ? cost_ns : 0};
}

suspicion lock_contention(const usage& use) {
  // A mutex does not know the pools of its waiters, but each site knows how long it waited.
  const auto waited_in = [](const pool& one) { return sum(one.sites, &site::lock_wait_ns); };
  const double our_share = ratio(waited_in(use.subject), sum(use.run.pools, waited_in));
  const auto waited_here_ns = [&](const mutex& lock) {
    const double elsewhere_ns = sum(lock.sites, [&](const mutex_site& user) {
      const auto runs_it = [&](const pool& one) {
        return std::ranges::count(one.sites, user.label, &site::label) > 0;
      };
      return !runs_it(use.subject) && std::ranges::any_of(use.run.pools, runs_it) ? user.wait_ns
                                                                                  : 0;
    });
    return std::min(lock.worker_wait_ns, excess(lock.wait.total_ns, elsewhere_ns));
  };
  const mutex* worst = largest(use.run.mutexes, waited_here_ns);
  if (worst == nullptr || worst->sites.empty()) {
    return std::nullopt;
  }
  const mutex_site& holder = *largest(worst->sites, &mutex_site::held_ns);
  return finding{
      .cause = "lock_contention",
      .site = worst->label,
      .evidence = "Threads waited " + as_count(worst->wait.count) + " times for this mutex, " +
                  as_duration(worst->wait.total_ns) + " in all. It was held longest by " +
                  holder.label.value_or("code outside the pool") + ", for " +
                  as_duration(ratio(holder.held_ns, holder.locks)) + " at a time.",
      .advice =
          "Do the work before taking the lock, split the data among several mutexes, or "
          "give each thread its own with skua::per_thread. A skua::strand keeps the order "
          "without holding up a worker.",
      .cost_ns = sum(use.run.mutexes, &mutex::worker_wait_ns) * our_share};
}

suspicion cpu_throttling(const usage& use) {
  if (!use.run.cgroup) {
    return std::nullopt;
  }
  const cpu_quota& quota = *use.run.cgroup;
  return finding{.cause = "cpu_throttling",
                 .site = "",
                 .evidence = "The cgroup used up its quota, " + as_percent(quota.quota_cpus) +
                             " of one CPU, in " + as_count(quota.throttled_periods) + " of " +
                             as_count(quota.periods) + " periods, and was stopped for " +
                             as_duration(quota.throttled_ns) +
                             ". Workers: " + as_count(use.subject.threads) + ".",
                 .advice =
                     "Raise the CPU limit, or run no more threads than it allows: "
                     "pool_options::threads = 0 follows the quota.",
                 .cost_ns = throttled_ns(use)};
}

suspicion oversubscription(const usage& use) {
  const double waited_ns = preempted_ns(use, 0);
  const double workers = sum(use.run.pools, [&](const pool& each) {
    const bool overlaps = each.start_ns <= use.subject.start_ns + use.subject.duration_ns &&
                          use.subject.start_ns <= each.start_ns + each.duration_ns;
    return overlaps ? each.threads : 0;
  });
  const double cpus = use.run.cpus.value_or(workers);
  // A caller that joins in, or a spare that is about to leave, takes turns with the workers. That
  // loses nothing while the pool as a whole gets a CPU for each worker.
  const double received_ns =
      workers_cpu_ns(use) + std::min(sum(use.subject.producers, producer_cpu_ns), use.active_ns);
  const double denied_ns =
      excess(use.subject.threads * use.active_ns, std::max(received_ns, use.computing_ns));
  return finding{
      .cause = "oversubscription",
      .site = "",
      .evidence = "Jobs were ready but had no CPU for " + as_duration(waited_ns) + ", " +
                  as_percent(ratio(waited_ns, use.of_workers(&thread::running_ns))) +
                  " of their time. Workers in the process: " + as_count(workers) +
                  ". CPUs: " + as_count(use.run.cpus) + ".",
      .advice = workers > cpus
                    ? "Run one worker for each CPU: share one pool, and leave "
                      "pool_options::threads at 0."
                    : "Other threads or processes are using these CPUs, or workers are pinned "
                      "to the same one. Move them apart, or make the pool smaller.",
      .cost_ns = excess(std::min(waited_ns, denied_ns), throttled_ns(use))};
}

}  // namespace skua::prof

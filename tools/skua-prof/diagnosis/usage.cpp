#include "diagnosis/usage.hpp"

#include <cstddef>

namespace skua::prof {
namespace {

// A few of the OS's time slices: anything less may be one mishap.
constexpr double least_cost_ns = 20e6;
// Of one worker, while the pool had work. A pool that is nearly idle has time to waste.
constexpr double least_share_of_a_worker = 0.25;
// Of the time that the pool was busy. Every pool loses a little to every cause.
constexpr double least_share_of_busy_time = 0.2;

interval between(const sample& before, const sample& after) {
  const auto change = [&](double sample::* total) { return excess(after.*total, before.*total); };
  return {{.running_ns = change(&sample::running_ns),
           .searching_ns = change(&sample::searching_ns),
           .asleep_ns = change(&sample::asleep_ns),
           .waiting_ns = change(&sample::waiting_ns),
           .blocked_ns = change(&sample::blocked_ns)},
          change(&sample::at_ns),
          before.queued,
          after.queued,
          change(&sample::made),
          change(&sample::started)};
}

}  // namespace

usage::usage(const recording& whole, const pool& one)
    : run(whole), subject(one), cpus(whole.cpus.value_or(one.threads)) {
  for (std::size_t next = 1; next < one.samples.size(); ++next) {
    const interval span = between(one.samples[next - 1], one.samples[next]);
    if (span.started > 0 || span.running_ns > 0 || span.has_backlog()) {
      intervals.push_back(span);
    }
  }
  active_ns = sum(intervals, &interval::length_ns);
  if (run.cgroup && run.cgroup->quota_cpus > 0) {
    cpus = std::min(cpus, run.cgroup->quota_cpus);
  }
  width = std::min(one.threads, cpus);

  const double running_ns = of_workers(&thread::running_ns);
  const double estimated_ns = sum(one.sites, own_ns);
  if (one.guests.started > 0) {
    guest_jobs_ns = std::min(excess(estimated_ns, running_ns),
                             excess(one.guest_threads * active_ns, one.guests.waiting_ns));
  }
  busy_ns = running_ns + guest_jobs_ns;
  jobs_ns = std::min(estimated_ns, busy_ns);
  correction = ratio(jobs_ns, estimated_ns);
  computing_ns = sum(one.sites, on_cpu_ns) * correction;
}

bool usage::matters(double cost_ns) const {
  return cost_ns >= std::max({least_cost_ns, least_share_of_a_worker * active_ns,
                              least_share_of_busy_time * busy_ns});
}

double on_cpu_ns(const site& jobs) {
  const bool known = jobs.split.on_cpu_ns && jobs.split.measured_ns > 0;
  return jobs.own.total_ns * (known ? ratio(*jobs.split.on_cpu_ns, jobs.split.measured_ns) : 1);
}

}  // namespace skua::prof

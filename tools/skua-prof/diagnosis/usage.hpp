#pragma once

// The figures that several rules share, worked out once for a pool.

#include <algorithm>
#include <functional>
#include <vector>

#include "recording.hpp"

namespace skua::prof {

template <class Range, class Measure>
double sum(const Range& items, Measure measure) {
  double total = 0;
  for (const auto& item : items) {
    total += std::invoke(measure, item);
  }
  return total;
}

/// Null if there are no items.
template <class Item, class Measure>
const Item* largest(const std::vector<Item>& items, Measure measure) {
  const auto found = std::ranges::max_element(items, {}, measure);
  return found == items.end() ? nullptr : &*found;
}

/// What is left of `whole` without `part`. Estimates can disagree, so it stops at 0.
inline double excess(double whole, double part) { return std::max(0.0, whole - part); }

/// What happened between two samples.
struct interval : state_times {
  double length_ns = 0;
  double queued_before = 0;
  double queued_after = 0;
  double made = 0;
  double started = 0;

  bool has_backlog() const { return queued_before > 0 && queued_after > 0; }
};

struct usage {
  usage(const recording& whole, const pool& one);

  /// A total over the workers.
  double of_workers(double thread::* field) const { return sum(subject.workers, field); }

  /// Whether a cost is large enough to report.
  bool matters(double cost_ns) const;

  const recording& run;
  const pool& subject;
  /// Only those in which the pool had work, so that idle stretches neither hide nor make a finding.
  std::vector<interval> intervals;
  double active_ns = 0;
  /// The CPUs that affinity and quota allow.
  double cpus = 0;
  /// The most jobs that can make progress at once.
  double width = 0;
  /// Own time of all jobs, and of those that outside threads ran as they forked or looped.
  double jobs_ns = 0;
  double guest_jobs_ns = 0;
  /// Sites' totals are scaled up from a sample. Times this, they fit the time that threads ran.
  double correction = 1;
  /// Time in jobs and between them, on any thread.
  double busy_ns = 0;
  /// Time that jobs spent on a CPU.
  double computing_ns = 0;
};

inline double producer_cpu_ns(const producer& one) { return one.split.on_cpu_ns.value_or(0); }

inline double own_ns(const site& jobs) { return jobs.own.total_ns; }

/// Whether the thread that makes these jobs stays to run them and to wait for the rest.
inline bool is_joined(const site& jobs) { return jobs.kind == "fork" || jobs.kind == "loop"; }

/// A site's own time on a CPU, scaled up from its sample. All of it if the OS does not say.
double on_cpu_ns(const site& jobs);

}  // namespace skua::prof

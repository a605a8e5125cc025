#pragma once

// A recording as plain data. The fields are those of docs/recording.md, which says what they mean.
// Quantities are doubles from 0 to 2^64, so no arithmetic on a damaged file can overflow. Any of
// them may be 0, and they need not agree with each other. An empty optional is an unknown signal.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace skua::prof {

/// The share that `part` is of `whole`, or 0 if there is no whole.
inline double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

struct bucket {
  double from_ns = 0;
  double to_ns = 0;
  double count = 0;
};

struct distribution {
  double count = 0;
  double total_ns = 0;
  std::optional<double> p50_ns;
  std::optional<double> p99_ns;
  std::optional<double> max_ns;
  std::vector<bucket> buckets;

  double mean_ns() const { return ratio(total_ns, count); }

  /// The time that `share` (0 to 1) of the jobs stayed under. Unknown if none was timed.
  std::optional<double> percentile(double share) const;
};

struct theft {
  std::optional<std::uint64_t> victim;
  double count = 0;
};

struct thread {
  std::optional<std::uint64_t> number;
  std::optional<std::uint64_t> tid;
  double running_ns = 0;
  double searching_ns = 0;
  double asleep_ns = 0;
  double waiting_ns = 0;
  double blocked_ns = 0;
  double full_queue_ns = 0;
  std::optional<double> on_cpu_ns;
  std::optional<double> waiting_for_cpu_ns;
  double made = 0;
  double started = 0;
  double steals_won = 0;
  double steals_empty = 0;
  double steals_lost = 0;
  std::vector<theft> stolen_from;
  double sleeps = 0;
  double wakes = 0;
  double useless_wakes = 0;
  double dequeues = 0;
  double empty_dequeues = 0;
  double dequeued_jobs = 0;
  double dequeue_ns = 0;

  double lifetime_ns() const {
    return running_ns + searching_ns + asleep_ns + waiting_ns + blocked_ns + full_queue_ns;
  }
};

struct time_split {
  double measured_ns = 0;
  std::optional<double> on_cpu_ns;
  std::optional<double> waiting_for_cpu_ns;
  std::optional<double> asleep_ns;
};

struct producer {
  std::optional<std::uint64_t> tid;
  double made = 0;
  std::optional<std::string> site;
  std::optional<double> first_ns;
  std::optional<double> last_ns;
  time_split split;
  double waiting_ns = 0;
  double full_queue_ns = 0;
};

struct site {
  /// The file's `site`: the name, else `file:line`.
  std::string label;
  std::optional<std::string> name;
  std::optional<std::string> file;
  std::optional<std::uint64_t> line;
  std::optional<std::string> function;
  std::string kind;
  double count = 0;
  double made_by_guests = 0;
  double timed = 0;
  distribution queued;
  distribution running;
  distribution own;
  double waiting_ns = 0;
  double blocked_ns = 0;
  double lock_wait_ns = 0;
  time_split split;
  double after_wake = 0;
  double idle_beside_ns = 0;
  std::optional<double> longest_at_ns;

  bool sampled() const { return timed < count; }
};

/// Running totals of the time in each state.
struct state_times {
  double running_ns = 0;
  double searching_ns = 0;
  double asleep_ns = 0;
  double waiting_ns = 0;
  double blocked_ns = 0;
};

struct sample : state_times {
  double at_ns = 0;
  double queued = 0;
  double made = 0;
  double started = 0;
  double full_queue_ns = 0;
  std::optional<double> guest_waiting_ns;
  std::optional<double> guest_on_cpu_ns;
  std::optional<double> guest_waiting_for_cpu_ns;
  std::vector<state_times> workers;
};

struct pool {
  std::uint64_t id = 0;
  std::string name;
  double threads = 0;
  double peak_threads = 0;
  /// Empty if unbounded.
  std::optional<double> capacity;
  std::optional<double> spin_ns;
  double start_ns = 0;
  double duration_ns = 0;
  bool ended = false;
  double completed = 0;
  double failed = 0;
  double cancelled = 0;
  double rejected = 0;
  std::vector<thread> workers;
  thread guests;
  double guest_threads = 0;
  std::vector<producer> producers;
  distribution dequeue;
  std::vector<site> sites;
  std::vector<sample> samples;
};

struct mutex_site {
  /// The file's `site`.
  std::optional<std::string> label;
  double locks = 0;
  double held_ns = 0;
  double waits = 0;
  double wait_ns = 0;
};

struct mutex {
  /// The file's `mutex`: the name, else the `file:line` of its construction.
  std::string label;
  std::optional<std::string> name;
  double locks = 0;
  double held_ns = 0;
  distribution wait;
  double worker_wait_ns = 0;
  std::vector<mutex_site> sites;
};

struct cpu_quota {
  double quota_cpus = 0;
  double periods = 0;
  double throttled_periods = 0;
  double throttled_ns = 0;
};

/// A timed job, from the trace events.
struct slice {
  std::string site;
  std::uint64_t pool = 0;
  std::uint64_t tid = 0;
  double start_ns = 0;
  double duration_ns = 0;
};

struct recording {
  std::uint64_t pid = 0;
  std::string program;
  double duration_ns = 0;
  bool complete = false;
  std::optional<double> cpus;
  std::optional<double> process_cpu_ns;
  std::optional<cpu_quota> cgroup;
  std::vector<pool> pools;
  double pools_omitted = 0;
  std::vector<mutex> mutexes;
  std::vector<slice> slices;
  /// What the reader had to leave out, as sentences for the user.
  std::vector<std::string> damage;
};

}  // namespace skua::prof

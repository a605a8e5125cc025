#pragma once

// Which field of a recording's summary goes where. `Source` fills a member from the value with a
// given key or index, whatever the member's type.

#include "recording.hpp"

namespace skua::prof {

template <class Source>
void read_fields(const Source& from, bucket& to) {
  from.read(0U, to.from_ns);
  from.read(1U, to.to_ns);
  from.read(2U, to.count);
}

template <class Source>
void read_fields(const Source& from, distribution& to) {
  from.read("count", to.count);
  from.read("total_ns", to.total_ns);
  from.read("p50_ns", to.p50_ns);
  from.read("p99_ns", to.p99_ns);
  from.read("max_ns", to.max_ns);
  from.read("buckets", to.buckets);
}

template <class Source>
void read_fields(const Source& from, theft& to) {
  from.read("victim", to.victim);
  from.read("count", to.count);
}

template <class Source>
void read_fields(const Source& from, thread& to) {
  from.read("number", to.number);
  from.read("tid", to.tid);
  from.read("running_ns", to.running_ns);
  from.read("searching_ns", to.searching_ns);
  from.read("asleep_ns", to.asleep_ns);
  from.read("waiting_ns", to.waiting_ns);
  from.read("blocked_ns", to.blocked_ns);
  from.read("full_queue_ns", to.full_queue_ns);
  from.read("on_cpu_ns", to.on_cpu_ns);
  from.read("waiting_for_cpu_ns", to.waiting_for_cpu_ns);
  from.read("made", to.made);
  from.read("started", to.started);
  from.read("steals_won", to.steals_won);
  from.read("steals_empty", to.steals_empty);
  from.read("steals_lost", to.steals_lost);
  from.read("stolen_from", to.stolen_from);
  from.read("sleeps", to.sleeps);
  from.read("wakes", to.wakes);
  from.read("useless_wakes", to.useless_wakes);
  from.read("dequeues", to.dequeues);
  from.read("empty_dequeues", to.empty_dequeues);
  from.read("dequeued_jobs", to.dequeued_jobs);
  from.read("dequeue_ns", to.dequeue_ns);
}

template <class Source>
void read_fields(const Source& from, time_split& to) {
  from.read("measured_ns", to.measured_ns);
  from.read("on_cpu_ns", to.on_cpu_ns);
  from.read("waiting_for_cpu_ns", to.waiting_for_cpu_ns);
  from.read("asleep_ns", to.asleep_ns);
}

template <class Source>
void read_fields(const Source& from, site& to) {
  from.read("site", to.label);
  from.read("name", to.name);
  from.read("file", to.file);
  from.read("line", to.line);
  from.read("function", to.function);
  from.read("kind", to.kind);
  from.read("count", to.count);
  from.read("made_by_guests", to.made_by_guests);
  from.read("timed", to.timed);
  from.read("queued", to.queued);
  from.read("running", to.running);
  from.read("own", to.own);
  from.read("waiting_ns", to.waiting_ns);
  from.read("blocked_ns", to.blocked_ns);
  from.read("lock_wait_ns", to.lock_wait_ns);
  from.read("split", to.split);
  from.read("after_wake", to.after_wake);
  from.read("idle_beside_ns", to.idle_beside_ns);
}

template <class Source>
void read_fields(const Source& from, state_times& to) {
  from.read(0U, to.running_ns);
  from.read(1U, to.searching_ns);
  from.read(2U, to.asleep_ns);
  from.read(3U, to.waiting_ns);
  from.read(4U, to.blocked_ns);
}

template <class Source>
void read_fields(const Source& from, sample& to) {
  from.read("at_ns", to.at_ns);
  from.read("queued", to.queued);
  from.read("made", to.made);
  from.read("started", to.started);
  from.read("full_queue_ns", to.full_queue_ns);
  from.read("workers", to.workers);
  from.read("running_ns", to.running_ns);
  from.read("searching_ns", to.searching_ns);
  from.read("asleep_ns", to.asleep_ns);
  from.read("waiting_ns", to.waiting_ns);
  from.read("blocked_ns", to.blocked_ns);
}

template <class Source>
void read_fields(const Source& from, pool& to) {
  from.read("id", to.id);
  from.read("name", to.name);
  from.read("threads", to.threads);
  from.read("peak_threads", to.peak_threads);
  from.read("capacity", to.capacity);
  from.read("start_ns", to.start_ns);
  from.read("duration_ns", to.duration_ns);
  from.read("ended", to.ended);
  from.read("completed", to.completed);
  from.read("failed", to.failed);
  from.read("cancelled", to.cancelled);
  from.read("rejected", to.rejected);
  from.read("workers", to.workers);
  from.read("guests", to.guests);
  from.read("guest_threads", to.guest_threads);
  from.read("dequeue", to.dequeue);
  from.read("sites", to.sites);
  from.read("samples", to.samples);
}

template <class Source>
void read_fields(const Source& from, mutex_site& to) {
  from.read("site", to.label);
  from.read("locks", to.locks);
  from.read("held_ns", to.held_ns);
  from.read("waits", to.waits);
  from.read("wait_ns", to.wait_ns);
}

template <class Source>
void read_fields(const Source& from, mutex& to) {
  from.read("mutex", to.label);
  from.read("name", to.name);
  from.read("locks", to.locks);
  from.read("held_ns", to.held_ns);
  from.read("wait", to.wait);
  from.read("worker_wait_ns", to.worker_wait_ns);
  from.read("sites", to.sites);
}

template <class Source>
void read_fields(const Source& from, cpu_quota& to) {
  from.read("quota_cpus", to.quota_cpus);
  from.read("periods", to.periods);
  from.read("throttled_periods", to.throttled_periods);
  from.read("throttled_ns", to.throttled_ns);
}

template <class Source>
void read_fields(const Source& from, recording& to) {
  from.read("pid", to.pid);
  from.read("program", to.program);
  from.read("duration_ns", to.duration_ns);
  from.read("complete", to.complete);
  from.read("cpus", to.cpus);
  from.read("process_cpu_ns", to.process_cpu_ns);
  from.read("cgroup", to.cgroup);
  from.read("pools", to.pools);
  from.read("pools_omitted", to.pools_omitted);
  from.read("mutexes", to.mutexes);
}

}  // namespace skua::prof

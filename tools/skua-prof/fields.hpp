#pragma once

// Which field of a recording's summary is which member, for both the reader and the JSON report.
// A visitor's `field` gets the key, or the index in an array, and the member.

#include "recording.hpp"

namespace skua::prof {

template <class Visitor>
void visit_fields(const Visitor& visit, bucket& of) {
  visit.field(0U, of.from_ns);
  visit.field(1U, of.to_ns);
  visit.field(2U, of.count);
}

template <class Visitor>
void visit_fields(const Visitor& visit, distribution& of) {
  visit.field("count", of.count);
  visit.field("total_ns", of.total_ns);
  visit.field("p50_ns", of.p50_ns);
  visit.field("p99_ns", of.p99_ns);
  visit.field("max_ns", of.max_ns);
  visit.field("buckets", of.buckets);
}

template <class Visitor>
void visit_fields(const Visitor& visit, theft& of) {
  visit.field("victim", of.victim);
  visit.field("count", of.count);
}

template <class Visitor>
void visit_fields(const Visitor& visit, thread& of) {
  visit.field("number", of.number);
  visit.field("tid", of.tid);
  visit.field("running_ns", of.running_ns);
  visit.field("searching_ns", of.searching_ns);
  visit.field("asleep_ns", of.asleep_ns);
  visit.field("waiting_ns", of.waiting_ns);
  visit.field("blocked_ns", of.blocked_ns);
  visit.field("full_queue_ns", of.full_queue_ns);
  visit.field("on_cpu_ns", of.on_cpu_ns);
  visit.field("waiting_for_cpu_ns", of.waiting_for_cpu_ns);
  visit.field("made", of.made);
  visit.field("started", of.started);
  visit.field("steals_won", of.steals_won);
  visit.field("steals_empty", of.steals_empty);
  visit.field("steals_lost", of.steals_lost);
  visit.field("stolen_from", of.stolen_from);
  visit.field("sleeps", of.sleeps);
  visit.field("wakes", of.wakes);
  visit.field("useless_wakes", of.useless_wakes);
  visit.field("dequeues", of.dequeues);
  visit.field("empty_dequeues", of.empty_dequeues);
  visit.field("dequeued_jobs", of.dequeued_jobs);
  visit.field("dequeue_ns", of.dequeue_ns);
}

template <class Visitor>
void visit_fields(const Visitor& visit, time_split& of) {
  visit.field("measured_ns", of.measured_ns);
  visit.field("on_cpu_ns", of.on_cpu_ns);
  visit.field("waiting_for_cpu_ns", of.waiting_for_cpu_ns);
  visit.field("asleep_ns", of.asleep_ns);
}

template <class Visitor>
void visit_fields(const Visitor& visit, producer& of) {
  visit.field("tid", of.tid);
  visit.field("made", of.made);
  visit.field("site", of.site);
  visit.field("first_ns", of.first_ns);
  visit.field("last_ns", of.last_ns);
  visit.field("split", of.split);
  visit.field("waiting_ns", of.waiting_ns);
  visit.field("full_queue_ns", of.full_queue_ns);
}

template <class Visitor>
void visit_fields(const Visitor& visit, site& of) {
  visit.field("site", of.label);
  visit.field("name", of.name);
  visit.field("file", of.file);
  visit.field("line", of.line);
  visit.field("function", of.function);
  visit.field("kind", of.kind);
  visit.field("count", of.count);
  visit.field("made_by_guests", of.made_by_guests);
  visit.field("timed", of.timed);
  visit.field("queued", of.queued);
  visit.field("running", of.running);
  visit.field("own", of.own);
  visit.field("waiting_ns", of.waiting_ns);
  visit.field("blocked_ns", of.blocked_ns);
  visit.field("lock_wait_ns", of.lock_wait_ns);
  visit.field("split", of.split);
  visit.field("after_wake", of.after_wake);
  visit.field("idle_beside_ns", of.idle_beside_ns);
  visit.field("longest_at_ns", of.longest_at_ns);
}

template <class Visitor>
void visit_fields(const Visitor& visit, state_times& of) {
  visit.field(0U, of.running_ns);
  visit.field(1U, of.searching_ns);
  visit.field(2U, of.asleep_ns);
  visit.field(3U, of.waiting_ns);
  visit.field(4U, of.blocked_ns);
}

template <class Visitor>
void visit_fields(const Visitor& visit, sample& of) {
  visit.field("at_ns", of.at_ns);
  visit.field("guest_waiting_ns", of.guest_waiting_ns);
  visit.field("guest_on_cpu_ns", of.guest_on_cpu_ns);
  visit.field("guest_waiting_for_cpu_ns", of.guest_waiting_for_cpu_ns);
  visit.field("queued", of.queued);
  visit.field("made", of.made);
  visit.field("started", of.started);
  visit.field("full_queue_ns", of.full_queue_ns);
  visit.field("workers", of.workers);
  visit.field("running_ns", of.running_ns);
  visit.field("searching_ns", of.searching_ns);
  visit.field("asleep_ns", of.asleep_ns);
  visit.field("waiting_ns", of.waiting_ns);
  visit.field("blocked_ns", of.blocked_ns);
}

template <class Visitor>
void visit_fields(const Visitor& visit, pool& of) {
  visit.field("id", of.id);
  visit.field("name", of.name);
  visit.field("threads", of.threads);
  visit.field("peak_threads", of.peak_threads);
  visit.field("capacity", of.capacity);
  visit.field("spin_ns", of.spin_ns);
  visit.field("start_ns", of.start_ns);
  visit.field("duration_ns", of.duration_ns);
  visit.field("ended", of.ended);
  visit.field("completed", of.completed);
  visit.field("failed", of.failed);
  visit.field("cancelled", of.cancelled);
  visit.field("rejected", of.rejected);
  visit.field("workers", of.workers);
  visit.field("guests", of.guests);
  visit.field("guest_threads", of.guest_threads);
  visit.field("producers", of.producers);
  visit.field("dequeue", of.dequeue);
  visit.field("sites", of.sites);
  visit.field("samples", of.samples);
}

template <class Visitor>
void visit_fields(const Visitor& visit, mutex_site& of) {
  visit.field("site", of.label);
  visit.field("locks", of.locks);
  visit.field("held_ns", of.held_ns);
  visit.field("waits", of.waits);
  visit.field("wait_ns", of.wait_ns);
}

template <class Visitor>
void visit_fields(const Visitor& visit, mutex& of) {
  visit.field("mutex", of.label);
  visit.field("name", of.name);
  visit.field("locks", of.locks);
  visit.field("held_ns", of.held_ns);
  visit.field("wait", of.wait);
  visit.field("worker_wait_ns", of.worker_wait_ns);
  visit.field("sites", of.sites);
}

template <class Visitor>
void visit_fields(const Visitor& visit, cpu_quota& of) {
  visit.field("quota_cpus", of.quota_cpus);
  visit.field("periods", of.periods);
  visit.field("throttled_periods", of.throttled_periods);
  visit.field("throttled_ns", of.throttled_ns);
}

template <class Visitor>
void visit_fields(const Visitor& visit, recording& of) {
  visit.field("pid", of.pid);
  visit.field("program", of.program);
  visit.field("duration_ns", of.duration_ns);
  visit.field("complete", of.complete);
  visit.field("cpus", of.cpus);
  visit.field("process_cpu_ns", of.process_cpu_ns);
  visit.field("cgroup", of.cgroup);
  visit.field("pools", of.pools);
  visit.field("pools_omitted", of.pools_omitted);
  visit.field("mutexes", of.mutexes);
}

}  // namespace skua::prof

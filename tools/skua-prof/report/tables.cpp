#include <algorithm>
#include <utility>

#include "report/content.hpp"
#include "units.hpp"

namespace skua::prof {
namespace {

// More than anyone reads. The JSON report has every row.
constexpr std::size_t site_limit = 20;
constexpr std::size_t thread_limit = 65;

template <class Item, class Weight>
std::vector<const Item*> heaviest_first(const std::vector<Item>& items, Weight weight) {
  std::vector<const Item*> order;
  order.reserve(items.size());
  for (const Item& item : items) {
    order.push_back(&item);
  }
  std::ranges::sort(order, [&](const Item* one, const Item* other) {
    return std::pair(weight(*other), one) < std::pair(weight(*one), other);
  });
  return order;
}

void add(std::vector<table>& tables, table next, std::size_t limit) {
  if (next.rows.size() > limit) {
    next.note += next.note.empty() ? "" : " ";
    next.note += as_count(static_cast<double>(next.rows.size() - limit)) +
                 " more rows are in the JSON report.";
    next.rows.resize(limit);
  }
  if (!next.rows.empty()) {
    tables.push_back(std::move(next));
  }
}

std::string share_of(const time_split& split, std::optional<double> part) {
  return as_percent(part && split.measured_ns > 0 ? std::optional(*part / split.measured_ns)
                                                  : std::nullopt);
}

/// A total over the site's jobs, which rests on those that were timed.
std::string total_of(const site& one, double nanoseconds) {
  if (one.timed == 0) {
    return as_duration(std::nullopt);
  }
  return (one.sampled() && nanoseconds > 0 ? "~" : "") + as_duration(nanoseconds);
}

void add_site_tables(std::vector<table>& tables, const pool& one) {
  table latency{"Latency by site",
                "site",
                {"kind", "jobs", "timed", "queued p50", "p99", "max", "running p50", "p99", "max"}};
  table time{"Time by site",
             "site",
             {"kind", "own time", "on a CPU", "waiting for a CPU", "asleep", "mutex waits",
              "skua waits", "blocking"}};
  time.note =
      "Own time leaves out nested jobs, skua waits and blocking scopes. Its three shares are "
      "sampled, as is a figure with ~.";
  for (const site* each : busiest_sites(one)) {
    const time_split& split = each->split;
    latency.rows.push_back(
        {each->label,
         {each->kind, as_count(each->count), as_count(each->timed),
          as_duration(each->queued.p50_ns), as_duration(each->queued.p99_ns),
          as_duration(each->queued.max_ns), as_duration(each->running.p50_ns),
          as_duration(each->running.p99_ns), as_duration(each->running.max_ns)}});
    time.rows.push_back(
        {each->label,
         {each->kind, total_of(*each, each->own.total_ns), share_of(split, split.on_cpu_ns),
          share_of(split, split.waiting_for_cpu_ns), share_of(split, split.asleep_ns),
          total_of(*each, each->lock_wait_ns), total_of(*each, each->waiting_ns),
          total_of(*each, each->blocked_ns)}});
  }
  add(tables, std::move(time), site_limit);
  add(tables, std::move(latency), site_limit);
}

void add_thread_tables(std::vector<table>& tables, const pool& one) {
  table time{
      "Time by worker",
      "worker",
      {"running", "searching", "asleep", "waiting", "blocked", "on a CPU", "waiting for a CPU"}};
  time.note = "The last two are the system's account of the whole thread, in any state.";
  table events{
      "Steals and wakes",
      "worker",
      {"jobs made", "started", "steals won", "empty", "lost", "sleeps", "wakes", "useless wakes"}};
  const auto add_rows = [&](const thread& each) {
    time.rows.push_back(
        {name_of(one, each),
         {as_duration(each.running_ns), as_duration(each.searching_ns), as_duration(each.asleep_ns),
          as_duration(each.waiting_ns), as_duration(each.blocked_ns + each.full_queue_ns),
          as_duration(each.on_cpu_ns), as_duration(each.waiting_for_cpu_ns)}});
    events.rows.push_back(
        {name_of(one, each),
         {as_count(each.made), as_count(each.started), as_count(each.steals_won),
          as_count(each.steals_empty), as_count(each.steals_lost), as_count(each.sleeps),
          as_count(each.wakes), as_count(each.useless_wakes)}});
  };
  add_rows(one.guests);
  std::ranges::for_each(one.workers, add_rows);
  add(tables, std::move(time), thread_limit);
  add(tables, std::move(events), thread_limit);
}

void add_producer_table(std::vector<table>& tables, const pool& one) {
  table producers{"Producers",
                  "busiest site",
                  {"thread", "jobs made", "on a CPU", "waiting for a CPU", "asleep", "full queue"}};
  producers.note =
      "The busiest outside threads. The shares are of the time from a thread's first job to its "
      "last.";
  for (const producer& each : one.producers) {
    const time_split& split = each.split;
    producers.rows.push_back(
        {each.site.value_or("unknown"),
         {each.tid ? std::to_string(*each.tid) : "unknown", as_count(each.made),
          share_of(split, split.on_cpu_ns), share_of(split, split.waiting_for_cpu_ns),
          share_of(split, split.asleep_ns), as_duration(each.full_queue_ns)}});
  }
  add(tables, std::move(producers), site_limit);
}

}  // namespace

std::vector<const site*> busiest_sites(const pool& one) {
  return heaviest_first(one.sites, [](const site& each) { return each.own.total_ns; });
}

std::vector<table> pool_tables(const pool& one) {
  std::vector<table> tables;
  add_site_tables(tables, one);
  add_thread_tables(tables, one);
  add_producer_table(tables, one);
  return tables;
}

std::vector<table> mutex_tables(const recording& recorded) {
  table totals{"Waits by mutex",
               "mutex",
               {"locks", "held", "waits", "waited", "by workers", "wait p50", "p99", "max"}};
  totals.note = "Locks and time held are sampled. Every wait is timed.";
  table users{"Who holds and waits", "mutex, from site", {"locks", "held", "waits", "waited"}};
  const auto waited = [](const mutex& each) { return each.wait.total_ns; };
  const auto involved = [](const mutex_site& each) { return each.wait_ns + each.held_ns; };
  for (const mutex* each : heaviest_first(recorded.mutexes, waited)) {
    const distribution& wait = each->wait;
    const auto of_a_wait = [&](std::optional<double> nanoseconds) {
      return wait.count > 0 ? as_duration(nanoseconds) : "-";
    };
    totals.rows.push_back(
        {each->label,
         {as_count(each->locks), as_duration(each->held_ns), as_count(wait.count),
          as_duration(wait.total_ns), as_duration(each->worker_wait_ns), of_a_wait(wait.p50_ns),
          of_a_wait(wait.p99_ns), of_a_wait(wait.max_ns)}});
    for (const mutex_site* user : heaviest_first(each->sites, involved)) {
      users.rows.push_back({each->label + ", from " + user->label.value_or("outside any job"),
                            {as_count(user->locks), as_duration(user->held_ns),
                             as_count(user->waits), as_duration(user->wait_ns)}});
    }
  }
  std::vector<table> tables;
  add(tables, std::move(totals), site_limit);
  add(tables, std::move(users), site_limit);
  return tables;
}

}  // namespace skua::prof

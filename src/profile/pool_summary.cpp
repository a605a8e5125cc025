// A pool's object in the summary. docs/recording.md describes each field.

#include <algorithm>
#include <functional>
#include <span>

#include "profile/pool_log.hpp"
#include "scheduler/scheduler.hpp"

namespace skua::detail::profile {
namespace {

using thread_span = std::span<const thread_record* const>;

constexpr std::size_t most_producers = 16;

constexpr std::array<std::string_view, state_count> state_fields{
    "running_ns", "searching_ns", "asleep_ns", "waiting_ns", "blocked_ns", "full_queue_ns"};
constexpr std::array<std::string_view, 3> steal_fields{"steals_won", "steals_empty", "steals_lost"};
constexpr std::array<std::string_view, 9> kind_names{
    "execute", "submit", "continuation", "timer", "strand", "fork", "group", "loop", "coroutine"};
static_assert(kind_names.size() == static_cast<std::size_t>(work_kind::coroutine) + 1);

template <class Count>
std::uint64_t sum(thread_span threads, Count count) {
  std::uint64_t result = 0;
  for (const thread_record* each : threads) {
    result += std::invoke(count, *each).get();
  }
  return result;
}

class summary {
 public:
  summary(json& out, const pool_view& view)
      : out_(out),
        view_(view),
        workers_(view.threads.begin(),
                 std::ranges::find_if(view.threads, [](auto* each) { return !each->number; })),
        guests_(thread_span(view.threads).subspan(workers_.size())) {}

  void write(bool ended) {
    const pool_options& options = view_.pool.options;
    const std::uint64_t start = view_.samples.front().at;
    out_.field("id", view_.pool.id).field("name", options.name);
    out_.field("threads", view_.pool.threads.size());
    out_.field("peak_threads", view_.stats.peak_threads);
    out_.field("capacity", null_unless(options.capacity != unbounded, options.capacity));
    out_.field("spin_ns", static_cast<std::uint64_t>(options.spin.get().count()));
    out_.field("start_ns", moment(start)).field("duration_ns", view_.samples.back().at - start);
    out_.field("ended", ended);

    const auto change = [&](std::uint64_t worker_stats::* count) {
      return between(view_.stats_before.*count, view_.stats.*count);
    };
    out_.field("completed", change(&worker_stats::completed));
    out_.field("failed", change(&worker_stats::failed));
    out_.field("cancelled", change(&worker_stats::cancelled));
    out_.field("rejected", change(&worker_stats::rejected));

    out_.key("workers").objects(workers_, [&](const thread_record* const& each) {
      write_identity(each);
      write_counts({&each, 1});
    });
    out_.key("guests").object([&] {
      write_identity(nullptr);
      write_counts(guests_);
    });
    out_.field("guest_threads", guests_.size());
    out_.key("producers").objects(producers(), [&](auto* each) { write_producer(*each); });
    view_.record.dequeue.write(out_.key("dequeue"));
    out_.key("sites").objects(used_sites(), [&](auto* each) { write_site(*each); });
    out_.key("samples").objects(view_.samples, [&](const sample& each) { write_sample(each); });
  }

 private:
  [[nodiscard]] std::uint64_t moment(std::uint64_t at) const { return between(view_.epoch, at); }

  static std::uint64_t made_at(const site_record& site, thread_span threads) {
    return sum(threads,
               [&](const thread_record& each) -> auto& { return each.made_at[site.index]; });
  }

  [[nodiscard]] std::vector<const site_record*> used_sites() const {
    std::vector<const site_record*> used;
    for (const auto& each : view_.record.sites.all()) {
      if (made_at(*each, view_.threads) != 0) {
        used.push_back(each.get());
      }
    }
    return used;
  }

  [[nodiscard]] std::vector<const thread_record*> producers() const {
    // The counts are copied, as they must not change while they are sorted.
    std::vector<std::pair<std::uint64_t, const thread_record*>> ranked;
    for (const thread_record* each : guests_) {
      ranked.emplace_back(each->made.get(), each);
    }
    std::ranges::sort(ranked, std::greater());
    std::vector<const thread_record*> busiest;
    for (const auto& [made, each] : ranked) {
      if (made != 0 && busiest.size() < most_producers) {
        busiest.push_back(each);
      }
    }
    return busiest;
  }

  // Null stands for the guests.
  void write_identity(const thread_record* worker) {
    const auto number = worker != nullptr ? worker->number : std::nullopt;
    const std::uint32_t thread = worker != nullptr ? worker->thread.get() : 0;
    const auto usage = worker != nullptr ? worker->usage() : std::nullopt;
    out_.field("number", number).field("tid", null_unless(thread != 0, thread));
    out_.field("on_cpu_ns", usage ? std::optional(usage->on_cpu) : std::nullopt);
    out_.field("waiting_for_cpu_ns", usage ? usage->waiting_for_cpu : std::nullopt);

    const std::size_t index = worker != nullptr ? worker->number.value_or(SIZE_MAX) : SIZE_MAX;
    const auto change = [&](std::uint64_t worker_stats::* count) {
      const auto in = [&](const pool_stats& stats) {
        return index < stats.workers.size() ? stats.workers[index].*count : 0;
      };
      return between(in(view_.stats_before), in(view_.stats));
    };
    out_.field("sleeps", change(&worker_stats::sleeps));
    out_.field("wakes", change(&worker_stats::wakes));
    out_.field("useless_wakes", change(&worker_stats::useless_wakes));
  }

  void write_counts(thread_span threads) {
    for (std::size_t which = 0; which < state_count; ++which) {
      std::uint64_t time = 0;
      for (const thread_record* each : threads) {
        time += each->time_in(static_cast<state>(which));
      }
      out_.field(state_fields[which], time);
    }
    out_.field("made", sum(threads, &thread_record::made));
    out_.field("started", sum(threads, &thread_record::started));
    for (std::size_t how = 0; how < steal_fields.size(); ++how) {
      out_.field(steal_fields[how],
                 sum(threads, [&](auto& each) -> auto& { return each.steals[how]; }));
    }
    out_.key("stolen_from").array([&] {
      for (std::size_t victim = 0; victim <= detailed_workers; ++victim) {
        write_victim(threads, victim);
      }
    });
    out_.field("dequeues", sum(threads, &thread_record::dequeues));
    out_.field("empty_dequeues", sum(threads, &thread_record::empty_dequeues));
    out_.field("dequeued_jobs", sum(threads, &thread_record::dequeued_jobs));
    out_.field("dequeue_ns", sum(threads, &thread_record::dequeue_time));
  }

  void write_victim(thread_span thieves, std::size_t victim) {
    const std::uint64_t count =
        sum(thieves, [&](auto& each) -> auto& { return each.stolen_from[victim]; });
    if (count != 0) {
      out_.object([&] {
        out_.field("victim", null_unless(victim < detailed_workers, victim)).field("count", count);
      });
    }
  }

  void write_producer(const thread_record& guest) {
    const auto& busiest = *std::ranges::max_element(
        view_.record.sites.all(), {}, [&](auto& site) { return guest.made_at[site->index].get(); });
    out_.field("tid", guest.thread.get()).field("made", guest.made.get());
    out_.field("site", busiest->label);
    out_.field("first_ns", moment(guest.first_made_at.get()));
    out_.field("last_ns", moment(guest.last_made_at.get()));
    out_.field("waiting_ns", guest.time_in(state::waiting));
    out_.field("full_queue_ns", guest.time_in(state::full_queue));
    guest.while_producing.write(out_.key("split"));
  }

  void write_site(const site_record& site) {
    const std::uint64_t timed = site.timed.get();
    const std::uint64_t lock_wait = site.lock_wait.get();
    const std::uint64_t unlocked = std::max<std::uint64_t>(1, site.own.estimated_sum());
    const std::uint64_t by_guests = made_at(site, guests_);
    out_.field("site", site.label).field("name", null_unless(!site.name.empty(), site.name));
    out_.field("file", site.file).field("line", site.line).field("function", site.function);
    out_.field("kind", kind_names[static_cast<std::size_t>(site.kind)]);
    out_.field("count", by_guests + made_at(site, workers_)).field("made_by_guests", by_guests);
    out_.field("timed", timed);
    site.queued.write(out_.key("queued"));
    site.running.write(out_.key("running"), lock_wait);
    site.own.write(out_.key("own"), lock_wait);
    out_.field("longest_at_ns", null_unless(timed != 0, moment(site.longest_at.get())));
    out_.field("waiting_ns", site.waiting.get()).field("blocked_ns", site.blocked.get());
    out_.field("lock_wait_ns", lock_wait);
    site.split.write(out_.key("split"),
                     static_cast<double>(lock_wait) / static_cast<double>(unlocked));
    out_.field("after_wake", site.after_wake.get());
    out_.field("idle_beside_ns", site.idle_beside.get());
  }

  void write_sample(const sample& taken) {
    out_.field("at_ns", moment(taken.at)).field("queued", taken.queued);
    out_.field("made", taken.made).field("started", taken.started);
    out_.field("guest_on_cpu_ns", taken.guest_on_cpu);
    out_.field("guest_waiting_for_cpu_ns", taken.guest_waiting_for_cpu);
    out_.field("guest_waiting_ns", taken.guest_waiting).field("full_queue_ns", taken.full_queue);
    for (std::size_t which = 0; which < sample::worker_states; ++which) {
      out_.field(state_fields[which], taken.all_workers[which]);
    }
    out_.key("workers").array([&] {
      for (const sample::times& own : taken.workers) {
        out_.array([&] { std::ranges::for_each(own, [&](auto time) { out_.value(time); }); });
      }
    });
  }

  json& out_;
  const pool_view& view_;
  thread_span workers_;
  thread_span guests_;
};

}  // namespace

void write_summary(json& out, const pool_view& view, bool ended) {
  out.object([&] { summary(out, view).write(ended); });
}

}  // namespace skua::detail::profile

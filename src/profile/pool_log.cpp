#include "profile/pool_log.hpp"

#include <utility>

#include "profile/pool_observer.hpp"
#include "scheduler/scheduler.hpp"

namespace skua::detail::profile {
namespace {

constexpr std::size_t most_samples = 255;

sample take_sample(const std::vector<const thread_record*>& threads, std::size_t queued) {
  sample taken{.at = now(), .queued = queued};
  for (const thread_record* each : threads) {
    taken.made += each->made.get();
    taken.started += each->started.get();
    if (!each->number) {
      taken.guest_on_cpu += each->while_producing.on_cpu();
      taken.guest_waiting_for_cpu += each->while_producing.waiting_for_cpu();
      taken.guest_waiting += each->time_in(state::waiting);
      taken.full_queue += each->time_in(state::full_queue);
      continue;
    }
    sample::times own{};
    for (std::size_t which = 0; which < own.size(); ++which) {
      own[which] = each->time_in(static_cast<state>(which));
      taken.all_workers[which] += own[which];
    }
    if (*each->number < detailed_workers) {
      taken.workers.push_back(own);
    }
  }
  return taken;
}

}  // namespace

pool_log::pool_log(std::shared_ptr<scheduler> pool)
    : pool_(std::move(pool)), stats_before_(pool_->stats()) {
  // A worker says nothing until its state changes, so its first state is told from its counts.
  for (std::size_t number = 0; number < stats_before_.workers.size(); ++number) {
    const worker_stats& counts = stats_before_.workers[number];
    if (counts.threads != 0) {
      const bool is_awake = counts.wakes != 0 && counts.sleeps == counts.wakes;
      record_->worker(number).switch_to(is_awake ? state::running : state::asleep, last_tick_);
    }
  }
  samples_.push_back({.at = last_tick_, .queued = stats_before_.queued});
  start_observing(*pool_, record_);
}

void pool_log::tick() {
  const auto threads = record_->threads();
  const std::uint64_t at = now();
  share_out_idleness(threads, at - std::exchange(last_tick_, at));
  if (at - samples_.back().at < sample_spacing_ - (tick_spacing / 2)) {
    return;
  }
  samples_.push_back(take_sample(threads, pool_->stats().queued));
  if (samples_.size() == most_samples) {
    for (std::size_t kept = 1; 2 * kept < most_samples; ++kept) {
      samples_[kept] = std::move(samples_[2 * kept]);
    }
    samples_.resize((most_samples + 1) / 2);
    sample_spacing_ *= 2;
  }
}

void pool_log::share_out_idleness(const std::vector<const thread_record*>& threads,
                                  std::uint64_t elapsed) {
  std::size_t running = 0;
  std::vector<site_record*> sites;
  for (const thread_record* each : threads) {
    site_record* site = each->running_site.load(std::memory_order_acquire);  // with tracker
    running += site != nullptr || each->doing() == state::running ? 1U : 0U;
    if (site != nullptr) {
      sites.push_back(site);
    }
  }
  if (running == 0) {
    return;
  }
  for (site_record* site : sites) {
    site->idle_beside.add(between(running, pool_->threads.size()) * elapsed / running);
  }
}

pool_view pool_log::view(std::uint64_t epoch) const {
  pool_view whole{*pool_,   *record_, record_->threads(), stats_before_, pool_->stats(),
                  samples_, epoch};
  whole.samples.push_back(take_sample(whole.threads, whole.stats.queued));
  return whole;
}

}  // namespace skua::detail::profile

#include "profile/recording.hpp"

#include <algorithm>
#include <utility>

#include "platform/process.hpp"
#include "profile/mutex_table.hpp"
#include "profile/pool_observer.hpp"

namespace skua::detail::profile {
namespace {

constexpr unsigned format_version = 1;

// Of live pools, and again of ended ones.
constexpr std::size_t most_pools = 32;

// The live pools share this many slices. Each costs about 400 bytes, and a microsecond to write.
constexpr std::size_t most_slices = 4096;
constexpr std::size_t ended_pools_with_events = 4;

auto log_of(auto& logs, const scheduler& pool) {
  return std::ranges::find(logs, &pool, [](const auto& each) { return each->pool().get(); });
}

void write_cgroup(json& out, const std::optional<platform::cpu_throttling>& before) {
  const auto after = before ? platform::cgroup_throttling() : std::nullopt;
  if (!after) {
    out.value(std::nullopt);
    return;
  }
  out.object([&] {
    out.field("quota_cpus", after->quota);
    out.field("periods", between(before->periods, after->periods));
    out.field("throttled_periods", between(before->throttled_periods, after->throttled_periods));
    out.field("throttled_ns", between(before->throttled_time, after->throttled_time));
  });
}

}  // namespace

void recording::add(std::shared_ptr<scheduler> pool) {
  if (log_of(live_, *pool) != live_.end()) {
    return;
  }
  ++omitted_;
  if (live_.size() < most_pools) {
    live_.reserve(most_pools);  // nothing may fail once the pool is observed
    live_.push_back(std::make_unique<pool_log>(std::move(pool)));
    --omitted_;
  }
}

bool recording::retire(const scheduler& pool) {
  const auto found = log_of(live_, pool);
  if (found == live_.end()) {
    return false;
  }
  const std::unique_ptr<pool_log> log = std::move(*found);
  live_.erase(found);
  stop_observing(*log->pool());

  ++omitted_;
  const pool_view view = log->view(epoch_);
  json summary;
  json events;
  write_summary(summary, view, true);
  write_events(events, view, most_slices);
  ended_.push_back(
      {view.samples.back().at - view.samples.front().at, summary.take(), events.take()});
  ended_.back().summary.shrink_to_fit();
  ended_.back().events.shrink_to_fit();
  if (ended_.size() > ended_pools_with_events) {
    std::string().swap(ended_[ended_.size() - ended_pools_with_events - 1].events);
  }
  if (ended_.size() > most_pools) {
    ended_.erase(std::ranges::min_element(ended_, {}, &ended_pool::duration));
  } else {
    --omitted_;
  }
  return true;
}

void recording::detach() noexcept {
  for (const auto& each : live_) {
    stop_observing(*each->pool());
  }
}

void recording::tick() {
  for (const auto& each : live_) {
    each->tick();
  }
}

std::uint64_t recording::time_to_next_tick() const noexcept {
  std::uint64_t least = longest_tick_spacing;
  for (const auto& each : live_) {
    least = std::min(least, each->sample_spacing());
  }
  return least;
}

void recording::write_process(json& out, bool complete) const {
  out.field("version", format_version);
  out.field("pid", platform::process_id()).field("program", platform::program_name());
  out.field("duration_ns", now() - epoch_).field("complete", complete);
  out.field("cpus", null_unless(cpus_ != 0, cpus_));
  out.field("process_cpu_ns", between(cpu_before_, platform::process_cpu_time()));
  write_cgroup(out.key("cgroup"), throttling_before_);
  out.field("pools_omitted", omitted_);
}

std::string recording::text(bool complete) const {
  std::vector<pool_view> views;
  views.reserve(live_.size());
  for (const auto& each : live_) {
    views.push_back(each->view(epoch_));
  }

  json summary;
  summary.object([&] {
    write_process(summary, complete);
    summary.key("pools").array([&] {
      for (const ended_pool& each : ended_) {
        summary.value(verbatim{each.summary});
      }
      for (const pool_view& each : views) {
        write_summary(summary, each, false);
      }
    });
    mutex_table::write(summary.key("mutexes"));
  });

  json events;
  events.object([&] {
    events.field("ph", "M").field("name", "process_name").field("pid", platform::process_id());
    events.key("args").object([&] { events.field("name", platform::program_name()); });
  });
  for (const pool_view& each : views) {
    write_events(events, each, most_slices / views.size());
  }

  std::string whole = "{\"skua\":" + summary.take() + ",\n\"traceEvents\":[\n" + events.take();
  for (const ended_pool& each : ended_) {
    whole += each.events;
  }
  return std::move(whole) + "\n]}\n";
}

}  // namespace skua::detail::profile

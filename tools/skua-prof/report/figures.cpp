#include "report/figures.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "chart/charts.hpp"
#include "chart/colours.hpp"
#include "page.hpp"
#include "printable.hpp"
#include "report/content.hpp"
#include "units.hpp"

namespace skua::prof {
namespace {

using namespace chart::colours;
using chart::axis;
using chart::markup;

// These keep the page to a few megabytes.
constexpr std::size_t lane_limit = 64;
constexpr std::size_t interval_limit = 256;
constexpr std::size_t slice_limit = 2000;
constexpr std::size_t histogram_limit = 8;

/// Samples hold running totals, so leaving some out only widens the intervals.
std::vector<const sample*> thinned(const std::vector<sample>& samples) {
  std::vector<const sample*> kept;
  const std::size_t stride = (samples.size() + interval_limit - 1) / interval_limit;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    if (index % stride == 0 || index + 1 == samples.size()) {
      kept.push_back(&samples[index]);
    }
  }
  return kept;
}

/// In the order of the timeline's legend.
std::array<double, 5> states_at(const sample& moment, std::size_t worker) {
  const state_times total = worker < moment.workers.size() ? moment.workers[worker] : state_times{};
  return {total.running_ns, total.blocked_ns, total.waiting_ns, total.searching_ns,
          total.asleep_ns};
}

std::vector<chart::box> state_boxes(const pool& one, std::size_t worker) {
  std::vector<chart::box> boxes;
  const std::vector<const sample*> samples = thinned(one.samples);
  for (std::size_t index = 1; index < samples.size(); ++index) {
    const double from = samples[index - 1]->at_ns - one.start_ns;
    const double to = samples[index]->at_ns - one.start_ns;
    const auto before = states_at(*samples[index - 1], worker);
    const auto after = states_at(*samples[index], worker);
    double level = 0;
    for (std::size_t state = 0; state < after.size(); ++state) {
      const double share = ratio(std::max(after[state] - before[state], 0.0), to - from);
      boxes.push_back({state, from, to, level, level + share});
      level += share;
    }
  }
  return boxes;
}

markup timelines(const pool& one) {
  const std::string title = "Worker timelines";
  const std::size_t count =
      one.samples.size() < 2 ? 0 : std::min(one.samples.back().workers.size(), lane_limit);
  if (count == 0) {
    return figure(title, "No worker was seen running.");
  }
  std::vector<chart::lane> rows;
  rows.reserve(count);
  for (std::size_t worker = 0; worker < count; ++worker) {
    rows.push_back({printable(one.name) + "-" + std::to_string(worker), state_boxes(one, worker)});
  }
  const std::vector<chart::series> legend{{"running", blue},
                                          {"blocked", red},
                                          {"waiting", pink},
                                          {"searching", orange},
                                          {"asleep", grey}};
  return figure(title,
                std::string("The share of each moment in each state, from the pool's start. A job "
                            "that sleeps without telling skua counts as running.") +
                    (one.workers.size() > count ? " Later workers are left out." : ""),
                chart::lanes(title, rows, legend, axis::linear(one.duration_ns, time_tick)));
}

markup queue_depth(const pool& one) {
  const std::string title = "Queue depth";
  if (one.samples.empty()) {
    return figure(title, "Unknown: the recording has no samples.");
  }
  std::vector<chart::point> points;
  double deepest = 0;
  for (const sample& each : one.samples) {
    points.push_back({each.at_ns - one.start_ns, each.queued});
    deepest = std::max(deepest, each.queued);
  }
  return figure(title, "Tasks waiting to start. Sampled, so a short peak may be missed.",
                chart::area(title, points, green, axis::linear(one.duration_ns, time_tick),
                            axis::linear(deepest, as_count)));
}

/// The pool's last jobs to start, in order, each before those nested in it.
std::vector<const slice*> last_slices(const pool& one, const std::vector<slice>& slices) {
  std::vector<const slice*> jobs;
  for (const slice& job : slices) {
    if (job.pool == one.id) {
      jobs.push_back(&job);
    }
  }
  std::ranges::sort(jobs, {},
                    [](const slice* job) { return std::pair(job->start_ns, -job->duration_ns); });
  jobs.erase(jobs.begin(),
             jobs.end() - static_cast<std::ptrdiff_t>(std::min(jobs.size(), slice_limit)));
  return jobs;
}

/// A colour for each of the busiest sites. The last entry is for the others.
std::vector<chart::series> site_legend(const pool& one) {
  constexpr std::array colours{blue, orange, green, pink, sky, red};
  std::vector<chart::series> legend;
  for (const site* each : busiest_sites(one)) {
    const std::string name = printable(each->label);
    if (legend.size() < colours.size() &&
        !std::ranges::contains(legend, name, &chart::series::name)) {
      legend.push_back({name, colours[legend.size()]});
    }
  }
  legend.push_back({"other", grey});
  return legend;
}

markup last_jobs(const pool& one, const std::vector<slice>& slices) {
  const std::vector<const slice*> jobs = last_slices(one, slices);
  if (jobs.empty()) {
    return {};
  }
  const std::vector<chart::series> legend = site_legend(one);
  const double start = jobs.front()->start_ns;
  double span = 0;
  std::map<std::uint64_t, chart::lane> by_thread;
  for (const slice* job : jobs) {
    const std::string name = printable(job->site);
    const auto entry =
        std::ranges::find(legend.begin(), legend.end() - 1, name, &chart::series::name);
    const double from = job->start_ns - start;
    span = std::max(span, from + job->duration_ns);
    by_thread[job->tid].boxes.push_back({static_cast<std::size_t>(entry - legend.begin()), from,
                                         from + job->duration_ns, 0, 1,
                                         name + ": " + as_duration(job->duration_ns)});
  }
  std::vector<chart::lane> rows;
  for (auto& [tid, row] : by_thread) {
    const auto worker = std::ranges::find(one.workers, tid, &thread::tid);
    row.label = worker == one.workers.end() ? "thread " + std::to_string(tid)
                                            : printable(name_of(one, *worker));
    rows.push_back(std::move(row));
  }
  rows.resize(std::min(rows.size(), lane_limit));
  const std::string title = "The last timed jobs";
  return figure(title,
                "From " + as_duration(std::max(start - one.start_ns, 0.0)) +
                    " after the pool's start. A gap may hold jobs that were not timed or not kept. "
                    "Open the recording in Perfetto to zoom in.",
                chart::lanes(title, rows, legend, axis::linear(span, time_tick)));
}

chart::lane histogram(const std::string& label, std::size_t series, const distribution& times) {
  double tallest = 0;
  for (const bucket& each : times.buckets) {
    tallest = std::max(tallest, each.count);
  }
  chart::lane row{label, {}};
  for (const bucket& each : times.buckets) {
    row.boxes.push_back({series, each.from_ns, each.to_ns, 0, ratio(each.count, tallest),
                         as_duration(each.from_ns) + " to " + as_duration(each.to_ns) + ": " +
                             as_percent(ratio(each.count, times.count)) + " of the jobs"});
  }
  return row;
}

markup latencies(const pool& one) {
  std::vector<const site*> sites = busiest_sites(one);
  std::erase_if(sites, [](const site* each) { return each->running.buckets.empty(); });
  const std::string title = "Latency distributions";
  if (sites.empty()) {
    return figure(title, "Unknown: no job was timed.");
  }
  sites.resize(std::min(sites.size(), histogram_limit));
  std::vector<chart::lane> rows;
  for (const site* each : sites) {
    rows.push_back(histogram(printable(each->label), 0, each->queued));
    rows.push_back(histogram(printable(each->label), 1, each->running));
  }
  double least = std::numeric_limits<double>::max();
  double most = 0;
  for (const chart::lane& row : rows) {
    for (const chart::box& bar : row.boxes) {
      least = std::min(least, bar.from);
      most = std::max(most, bar.to);
    }
  }
  const bool sampled = std::ranges::any_of(sites, &site::sampled);
  return figure(
      title,
      std::string("For the busiest sites, on a logarithmic axis.") + (sampled ? " Sampled." : ""),
      chart::lanes(title, rows, {{"time queued", green}, {"time running", blue}},
                   axis::logarithmic(least, most, time_tick)));
}

markup steals(const pool& one) {
  const std::string title = "Who steals from whom";
  std::vector<const thread*> thieves;
  std::map<std::optional<std::uint64_t>, std::size_t> column_of;
  std::vector<std::string> columns;
  for (const thread& worker : one.workers) {
    if (worker.number && thieves.size() < lane_limit) {
      thieves.push_back(&worker);
      column_of[worker.number] = columns.size();
      columns.push_back(std::to_string(*worker.number));
    }
  }
  thieves.push_back(&one.guests);
  columns.emplace_back("others");

  std::vector<chart::heat_row> rows;
  double all = 0;
  for (const thread* thief : thieves) {
    rows.push_back({printable(name_of(one, *thief)), std::vector<double>(columns.size())});
    for (const theft& each : thief->stolen_from) {
      const auto known = column_of.find(each.victim);
      rows.back().values[known == column_of.end() ? columns.size() - 1 : known->second] +=
          each.count;
      all += each.count;
    }
  }
  if (all == 0) {
    return figure(title, "No job was stolen.");
  }
  return figure(title,
                "Steals won. A row is a thief, and a column is its victim's number. Others are "
                "outside threads, and workers past the first 64.",
                chart::heatmap(title, rows, columns, blue, as_count));
}

}  // namespace

markup figures(const pool& one, const std::vector<slice>& slices) {
  return timelines(one) + queue_depth(one) + last_jobs(one, slices) + latencies(one) + steals(one);
}

}  // namespace skua::prof

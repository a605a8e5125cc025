// A pool's trace events, in Chrome's Trace Event format.

#include <algorithm>
#include <map>
#include <string>

#include "platform/process.hpp"
#include "profile/pool_log.hpp"
#include "scheduler/scheduler.hpp"

namespace skua::detail::profile {
namespace {

constexpr std::array<std::string_view, state_count> state_names{
    "running", "searching", "asleep", "waiting", "blocked", "full queue"};

class trace {
 public:
  trace(json& out, const pool_view& view) : out_(out), view_(view) {}

  void write(std::size_t most_slices) {
    for (const thread_record* each : view_.threads) {
      write_thread(*each, std::max<std::size_t>(1, most_slices / view_.threads.size()));
    }
    for (const auto& entry : names_) {
      event("M", "thread_name", [&] {
        out_.field("tid", entry.first).key("args").object([&] {
          out_.field("name", entry.second);
        });
      });
    }
    const std::string counter_name = pool_name() + '#' + std::to_string(view_.pool.id) + " queued";
    for (const sample& each : view_.samples) {
      event("C", counter_name, [&] {
        out_.field("ts", moment(each.at)).key("args").object([&] {
          out_.field("tasks", each.queued);
        });
      });
    }
  }

 private:
  [[nodiscard]] const std::string& pool_name() const { return view_.pool.options.name; }
  [[nodiscard]] microseconds moment(std::uint64_t at) const { return {between(view_.epoch, at)}; }

  template <class Rest>
  void event(std::string_view phase, std::string_view name, Rest rest) {
    out_.break_line();
    out_.object([&] {
      out_.field("ph", phase).field("name", name).field("pid", process_);
      rest();
    });
  }

  json& place(std::string_view category, std::uint32_t thread, std::uint64_t at) {
    return out_.field("cat", category).field("tid", thread).field("ts", moment(at));
  }

  void write_thread(const thread_record& record, std::size_t most_slices) {
    // Any other guest is some pool's worker, and has its name from there.
    if (const std::uint32_t outsider = record.outsider.get(); outsider != 0) {
      names_[outsider] = "outside thread";
    }
    std::vector<slice> slices = record.latest_slices(most_slices);
    // Viewers want a slice before those that it contains.
    std::ranges::sort(slices, {},
                      [](const slice& each) { return std::pair(each.start, ~each.end); });
    for (const slice& each : slices) {
      write_slice(each);
      if (record.number && !names_.contains(each.thread)) {
        names_[each.thread] = pool_name() + '-' + std::to_string(*record.number);
      }
    }
  }

  void write_slice(const slice& span) {
    const ticket& job = span.job;
    const bool is_job = job.site != nullptr;
    event("X", is_job ? job.site->label : state_names[static_cast<std::size_t>(span.doing)], [&] {
      place(is_job ? "job" : "state", span.thread, span.start);
      out_.field("dur", microseconds{span.end - span.start}).key("args").object([&] {
        out_.field("pool", view_.pool.id);
        if (is_job) {
          out_.field("queued_us", microseconds{between(job.ready_at, span.start)});
        }
      });
    });
    if (is_job) {
      write_flow(span);
    }
  }

  // An arrow needs a slice at each end.
  void write_flow(const slice& span) {
    const ticket& job = span.job;
    const std::uint64_t id = (std::uint64_t{view_.pool.id} << 20U) + ++flows_;
    event("X", "submit", [&] { place("submit", job.ready_on, job.ready_at).field("dur", 0U); });
    event("s", "queued", [&] { place("flow", job.ready_on, job.ready_at).field("id", id); });
    event("f", "queued",
          [&] { place("flow", span.thread, span.start).field("id", id).field("bp", "e"); });
  }

  json& out_;
  const pool_view& view_;
  const std::uint32_t process_ = platform::process_id();
  std::uint64_t flows_ = 0;
  std::map<std::uint32_t, std::string> names_;
};

}  // namespace

void write_events(json& out, const pool_view& view, std::size_t most_slices) {
  trace(out, view).write(most_slices);
}

}  // namespace skua::detail::profile

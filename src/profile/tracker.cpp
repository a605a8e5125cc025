#include "profile/tracker.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace skua::detail::profile {
namespace {

// A site with few jobs is timed in full, however short they are.
constexpr std::uint64_t always_timed_jobs = 256;

// Asking the OS about a thread twice costs about 0.5% of this.
constexpr std::uint64_t os_reading_spacing = 2'000'000;
// A site may run up this much debt, so that its first jobs are all measured.
constexpr std::uint64_t os_reading_credit = 16 * os_reading_spacing;

constexpr std::uint32_t dequeue_period = 32;
constexpr std::uint64_t shortest_kept_spell = 20'000;

state state_for(wait_reason why) {
  return why == wait_reason::result       ? state::waiting
         : why == wait_reason::full_queue ? state::full_queue
                                          : state::blocked;
}

// Unlike the OS's id, it costs no system call and is never reused.
std::uint64_t thread_serial() {
  static constinit std::atomic<std::uint64_t> last{0};
  thread_local const std::uint64_t own = ++last;
  return own;
}

}  // namespace

tracker::tracker(std::shared_ptr<pool_record> pool, const seat& own)
    : pool_(std::move(pool)),
      record_(own.is_worker() ? pool_->worker(own.number()) : pool_->claim_guest()) {
  identify();
}

tracker::~tracker() { record_.in_use = false; }

// A seat passes from thread to thread.
std::uint32_t tracker::identify() noexcept {
  if (std::exchange(thread_serial_, thread_serial()) != thread_serial()) {
    producing_since_.reset();
    if (is_worker()) {
      record_.thread_arrives();
    } else {
      record_.thread.set(platform::thread_id());
    }
  }
  return record_.thread.get();
}

// ---- Before a job starts ----

void tracker::work_made(const void* work, const origin& from) noexcept {
  work_dropped(work);  // an earlier job at this address may have ended unseen
  site_record& site = pool_->sites.find(from);
  record_.made.add();
  record_.made_at[site.index].add();
  site_pace& pace = paces_[site.index];
  if (pace.untimed_left != 0) [[likely]] {
    --pace.untimed_left;
    ++pace.skipped;
  } else {
    time_new_job(work, site);
  }
}

[[gnu::noinline]] void tracker::time_new_job(const void* work, site_record& site) noexcept {
  site_pace& pace = paces_[site.index];
  const std::uint32_t thread = identify();
  const std::uint64_t at = now();
  if (!is_worker()) {
    note_producing(at);
  }
  if (ticket* issued = pool_->tickets.issue(work, site)) {
    *issued = {&site, at, thread, std::exchange(pace.skipped, 0) + 1};
  } else {
    ++pace.skipped;
  }
  if (record_.made_at[site.index].get() >= always_timed_jobs) {
    pace.untimed_left = sampling::gap_for(site.period());
  }
}

void tracker::note_producing(std::uint64_t at) noexcept {
  if (record_.first_made_at.get() == 0) {
    record_.first_made_at.set(at);
  }
  record_.last_made_at.set(at);
  if (!producing_since_ || at - producing_since_->at >= os_reading_spacing) {
    const reading latest{platform::own_usage(), at};
    if (const auto earlier = std::exchange(producing_since_, latest)) {
      record_.while_producing.add(at - earlier->at, earlier->usage, latest.usage);
    }
  }
}

void tracker::work_ready(const void* work) noexcept {
  if (ticket* found = pool_->tickets.find(work)) {
    found->ready_on = identify();
    found->ready_at = now();
  }
}

void tracker::work_dropped(const void* work) noexcept { pool_->tickets.take(work); }

// ---- Jobs and waits ----

void tracker::work_starts(const void* work) noexcept {
  record_.started.add();
  const ticket job = pool_->tickets.take(work);
  if (std::exchange(just_woke_, false) && job.site != nullptr) {
    job.site->after_wake.add(job.weight);
  }
  if (innermost_has_frame()) {
    suspend();
  }
  ++depth_;
  if (job.site != nullptr && frame_count_ < frames_.size()) [[unlikely]] {
    push({.job = job});
  }
}

void tracker::work_ends() noexcept {
  if (depth_ == 0) {
    return;
  }
  // A wait is still open here if a coroutine was suspended inside a blocking_scope.
  while (innermost_has_frame()) {
    pop();
  }
  --depth_;
  if (innermost_has_frame()) {
    resume();
  }
}

void tracker::wait_starts(wait_reason why) noexcept {
  if (innermost_has_frame() && top().job.site == nullptr) {
    ++top().inner_waits;
  } else if (frame_count_ < frames_.size()) {
    if (innermost_has_frame()) {
      suspend();
    }
    push({.doing = state_for(why)});
  }
}

void tracker::wait_ends() noexcept {
  if (!innermost_has_frame() || top().job.site != nullptr) {
    return;
  }
  if (top().inner_waits != 0) {
    --top().inner_waits;
  } else {
    pop();
  }
}

ticket tracker::running_job() const noexcept {
  for (std::size_t left = frame_count_; left != 0 && frames_[left - 1].depth == depth_; --left) {
    if (frames_[left - 1].job.site != nullptr) {
      return frames_[left - 1].job;
    }
  }
  return {};
}

void tracker::push(frame opened) noexcept {
  identify();
  opened.depth = depth_;
  frames_[frame_count_++] = opened;
  top().start = resume();
}

void tracker::pop() noexcept {
  const std::uint64_t end = suspend();
  const frame& ended = frames_[--frame_count_];
  if (ended.job.site != nullptr) {
    record_job(ended, end);
  } else {
    record_wait(ended, end);
  }
}

// Starts the top frame's clock, and gives the time.
std::uint64_t tracker::resume() noexcept {
  const frame& open = top();
  if (open.job.site == nullptr) {
    resumed_at_ = now();
    record_.switch_to(open.doing, resumed_at_);
    return resumed_at_;
  }
  if (std::uint64_t& owed = paces_[open.job.site->index].owed; owed < os_reading_credit) {
    owed += os_reading_spacing;
    usage_at_resume_ = platform::own_usage();
  }
  record_.running_site.set(open.job.site);
  return resumed_at_ = now();
}

// Stops the top frame's clock, and gives the time.
std::uint64_t tracker::suspend() noexcept {
  const std::uint64_t at = now();
  frame& open = top();
  if (open.job.site == nullptr) {
    record_.switch_to(is_worker() ? state::running : state::absent, at);
    return at;
  }
  const std::uint64_t stretch = at - resumed_at_;
  open.own_time += stretch;
  record_.running_site.set(nullptr);
  if (const auto before = std::exchange(usage_at_resume_, std::nullopt)) {
    open.job.site->split.add(stretch, *before, platform::own_usage());
  }
  std::uint64_t& owed = paces_[open.job.site->index].owed;
  owed = between(stretch * open.job.weight, owed);
  return at;
}

void tracker::record_job(const frame& ended, std::uint64_t end) noexcept {
  site_record& site = *ended.job.site;
  const std::uint64_t weight = ended.job.weight;
  site.learn_length(ended.own_time);
  site.timed.add(1);
  site.queued.add(between(ended.job.ready_at, ended.start), weight);
  site.own.add(ended.own_time, weight);
  if (site.running.add(end - ended.start, weight)) {
    site.longest_at.set(ended.start);
  }
  record_.keep({.start = ended.start, .end = end, .job = ended.job});
}

void tracker::record_wait(const frame& ended, std::uint64_t end) noexcept {
  keep_spell(ended.doing, ended.start, end);
  if (innermost_has_frame()) {
    const ticket& job = top().job;
    total& sum = ended.doing == state::blocked ? job.site->blocked : job.site->waiting;
    sum.add((end - ended.start) * job.weight);
    resume();
  }
}

void tracker::keep_spell(state doing, std::uint64_t start, std::uint64_t end) noexcept {
  if (end - start >= shortest_kept_spell) {
    record_.keep({.start = start, .end = end, .doing = doing});
  }
}

// ---- Between jobs ----

void tracker::activity_changes(activity next) noexcept {
  identify();
  const std::uint64_t at = now();
  if (asleep_since_ != 0) {
    keep_spell(state::asleep, std::exchange(asleep_since_, 0), at);
  }
  switch (next) {
    case activity::running:
      record_.switch_to(state::running, at);
      break;
    case activity::searching:
      record_.switch_to(state::searching, at);
      break;
    case activity::asleep:
      record_.switch_to(state::asleep, at);
      asleep_since_ = at;
      just_woke_ = true;
      break;
    case activity::gone:
      record_.switch_to(state::absent, at);
      record_.thread_leaves();
      break;
  }
}

void tracker::steal_tried(const seat& victim, steal_status how) noexcept {
  record_.steals[static_cast<std::size_t>(how)].add();
  if (how == steal_status::taken) {
    const std::size_t number = victim.is_worker() ? victim.number() : detailed_workers;
    record_.stolen_from[std::min(number, detailed_workers)].add();
  }
}

void tracker::dequeue_starts() noexcept {
  if (dequeues_untimed_left_ != 0) {
    --dequeues_untimed_left_;
  } else {
    dequeue_start_ = now();
  }
}

void tracker::dequeue_ends(std::size_t jobs) noexcept {
  if (dequeue_start_ != 0) {
    const std::uint64_t time = now() - std::exchange(dequeue_start_, 0);
    record_.dequeue_time.add(time * dequeue_weight_);
    if (jobs != 0) {
      pool_->dequeue.add(time, dequeue_weight_);
    }
    dequeues_untimed_left_ = sampling::gap_for(dequeue_period);
    dequeue_weight_ = dequeues_untimed_left_ + 1;
  }
  record_.dequeues.add();
  record_.empty_dequeues.add(jobs == 0 ? 1 : 0);
  record_.dequeued_jobs.add(jobs);
}

}  // namespace skua::detail::profile

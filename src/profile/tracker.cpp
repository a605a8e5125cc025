#include "profile/tracker.hpp"

#include <algorithm>
#include <skua/detail/serial.hpp>
#include <utility>

#include "scheduler/this_thread.hpp"

namespace skua::detail::profile {
namespace {

// A site with few jobs is timed in full, however short they are.
constexpr std::uint64_t always_timed_jobs = 256;

// Asking the OS about a thread twice costs under 0.5% of this.
constexpr std::uint64_t os_reading_spacing = 4'000'000;
// A job that stands for others is too short to tell much, so it is asked about less often.
constexpr std::uint64_t sampled_os_reading_spacing = 4 * os_reading_spacing;
// A site may run up this much debt, so that its first jobs are all measured.
constexpr std::uint64_t os_reading_credit = 16 * os_reading_spacing;
// A reading that takes longer was preempted.
constexpr std::uint64_t longest_os_reading = 250'000;

constexpr std::uint32_t dequeue_period = 32;
constexpr std::uint64_t shortest_kept_spell = 20'000;

state state_for(wait_reason why) {
  return why == wait_reason::result       ? state::waiting
         : why == wait_reason::full_queue ? state::full_queue
                                          : state::blocked;
}

// Reading the CPU clock ends a turn that is overdue, so on a crowded machine much of a job's wait
// for a CPU falls inside these readings. A job that stands for others would multiply it.
platform::thread_usage read_usage(const ticket& job, std::uint64_t& preempted) {
  const std::uint64_t start = now();
  const platform::thread_usage usage = platform::own_usage();
  if (const std::uint64_t taken = now() - start; taken > longest_os_reading && job.weight == 1) {
    preempted = taken;
    job.site->split.add(taken, usage, usage);
  }
  return usage;
}

// What two readings of the clock add to the time between them.
std::uint64_t measure_clock_cost() {
  std::uint64_t least = UINT64_MAX;
  for (int tries = 0; tries < 16; ++tries) {
    const std::uint64_t start = now();
    least = std::min(least, now() - start);
  }
  return least;
}

}  // namespace

tracker::tracker(std::shared_ptr<pool_record> pool, const seat& own)
    : pool_(std::move(pool)),
      record_(own.is_worker() ? pool_->worker(own.number()) : pool_->claim_guest()),
      clock_cost_(measure_clock_cost()),
      latest_made_(pool_->sites.all().front().get()) {
  identify();
}

tracker::~tracker() { record_.in_use = false; }

// A seat passes from thread to thread. Unlike the OS's id, a serial costs no system call and is
// never reused.
std::uint32_t tracker::identify() noexcept {
  if (std::exchange(thread_serial_, thread_serial()) != thread_serial()) {
    producing_since_.reset();
    if (is_worker()) {
      record_.thread_arrives();
    } else {
      record_.thread.set(platform::thread_id());
      record_.outsider.set(this_thread::held.employer == nullptr ? record_.thread.get() : 0);
    }
  }
  return record_.thread.get();
}

// ---- Before a job starts ----

void tracker::make_slowly(const void* work, const origin& from) noexcept {
  work_dropped(work);  // an earlier job at this address may have ended unseen
  if (!latest_made_->is_for(from)) {
    latest_made_ = &pool_->sites.find(from);
  }
  count_made(*latest_made_);
  if (std::uint32_t& untimed_left = paces_[latest_made_->index].untimed_left; untimed_left != 0) {
    --untimed_left;
  } else {
    time_new_job(work, *latest_made_);
  }
}

void tracker::time_new_job(const void* work, site_record& site) noexcept {
  site_pace& pace = paces_[site.index];
  const std::uint32_t thread = identify();
  const std::uint64_t at = now();
  if (!is_worker()) {
    note_producing(at);
  }
  if (pool_->tickets.issue(work, {&site, at, thread, pace.unclaimed})) {
    pace.unclaimed = 0;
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
  pool_->tickets.set_ready(work, [&] { return std::pair(now(), identify()); });
}

// ---- Jobs and waits ----

void tracker::start_slowly(const void* work) noexcept {
  const ticket job = pool_->tickets.take(work);
  const bool after_wake = std::exchange(just_woke_, false);
  if (innermost_has_frame()) {
    suspend();
  }
  ++depth_;
  if (job.site != nullptr && frame_count_ < frames_.size()) {
    job.site->after_wake.add(after_wake ? job.weight : 0);
    push({.job = job});
  }
}

void tracker::end_slowly() noexcept {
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

// Timing a job delays it, which is enough to make it lose a contested mutex. So the timed jobs'
// waits cannot stand for the others': each wait counts once, and an untimed job is taken to be from
// the latest site that had any.
const site_record* tracker::used_mutex(std::uint64_t waited) noexcept {
  const bool is_timed = innermost_has_frame() && top().job.site != nullptr;
  site_record* site = depth_ != 0 ? latest_sampled_ : nullptr;
  for (std::size_t left = frame_count_; left != 0 && frames_[left - 1].depth == depth_; --left) {
    if (frames_[left - 1].job.site != nullptr) {
      site = frames_[left - 1].job.site;
    }
  }
  if (is_timed) {
    top().lock_wait += waited;
  }
  // Inside a blocking_scope, the time is already counted as blocked.
  if (site != nullptr && (is_timed || !innermost_has_frame())) {
    site->lock_wait.add(waited);
  }
  return site;
}

void tracker::push(frame opened) noexcept {
  identify();
  if (opened.job.weight > 1) {
    latest_sampled_ = opened.job.site;
  }
  opened.depth = top_depth_ = depth_;
  frames_[frame_count_++] = opened;
  top().start = resume();
}

void tracker::pop() noexcept {
  const std::uint64_t end = suspend();
  const frame& ended = frames_[--frame_count_];
  top_depth_ = frame_count_ != 0 ? top().depth : no_frame;
  if (ended.job.site != nullptr) {
    record_job(ended, end);
  } else {
    record_wait(ended, end);
  }
}

// Starts the top frame's clock, and gives the time.
std::uint64_t tracker::resume() noexcept {
  frame& open = top();
  if (open.job.site == nullptr) {
    const std::uint64_t at = now();
    record_.switch_to(open.doing, at);
    return at;
  }
  record_.running_site.store(open.job.site, std::memory_order_release);  // with pool_log
  lock_wait_at_resume_ = open.lock_wait;
  std::uint64_t preempted = 0;
  if (std::uint64_t& owed = paces_[open.job.site->index].owed; owed < os_reading_credit) {
    owed += open.job.weight == 1 ? os_reading_spacing : sampled_os_reading_spacing;
    usage_at_resume_ = read_usage(open.job, preempted);
    open.own_time += preempted;
  }
  resumed_at_ = now();
  return resumed_at_ - preempted;
}

// Stops the top frame's clock, and gives the time.
std::uint64_t tracker::suspend() noexcept {
  const std::uint64_t at = now();
  frame& open = top();
  if (open.job.site == nullptr) {
    record_.switch_to(is_worker() ? state::running : state::absent, at);
    return at;
  }
  const std::uint64_t stretch = between(clock_cost_, at - resumed_at_);
  const std::uint64_t lock_wait = open.lock_wait - lock_wait_at_resume_;
  std::uint64_t preempted = 0;
  if (const auto before = std::exchange(usage_at_resume_, std::nullopt)) {
    platform::thread_usage after = read_usage(open.job, preempted);
    if (after.waiting_for_cpu) {
      after.waiting_for_cpu = between(preempted, *after.waiting_for_cpu);
    }
    open.job.site->split.add(between(lock_wait, stretch), *before, after);
  }
  open.own_time += stretch + preempted;
  record_.running_site.store(nullptr, std::memory_order_relaxed);
  std::uint64_t& owed = paces_[open.job.site->index].owed;
  owed = between(stretch * open.job.weight, owed);
  return at + preempted;
}

void tracker::record_job(const frame& ended, std::uint64_t end) noexcept {
  site_record& site = *ended.job.site;
  const std::uint64_t weight = ended.job.weight;
  site.learn_length(ended.own_time);
  site.timed.add(1);
  site.queued.add(between(ended.job.ready_at, ended.start), weight);
  site.own.add(ended.own_time, weight, ended.lock_wait);
  if (site.running.add(end - ended.start, weight, ended.lock_wait)) {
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

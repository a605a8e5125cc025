#pragma once

// Turns one seat's events into its pool's record. Only the seat's thread may use it.
//
// Every job is counted, but only those with a ticket are timed. A timed job's own clock stops while
// a job or a wait is nested directly in it. Any other job reads no clock.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "profile/pool_record.hpp"
#include "scheduler/seat.hpp"

namespace skua::detail::profile {

class tracker final : public seat_notes {
 public:
  tracker(std::shared_ptr<pool_record> pool, const seat& own);
  tracker(const tracker&) = delete;
  tracker& operator=(const tracker&) = delete;
  ~tracker() override;

  // Null if the seat has none, or only one from a recording that is over.
  static tracker* of(const seat& own) noexcept {
    auto* found = static_cast<tracker*>(own.notes.get());
    return found != nullptr && !found->pool_->closed.load(std::memory_order_relaxed) ? found
                                                                                     : nullptr;
  }

  void work_made(const void* work, const origin& from) noexcept;
  bool takes_in_brief(const origin& from, std::uint32_t pieces) noexcept;
  void work_ready(const void* work) noexcept;
  void work_dropped(const void* work) noexcept { pool_->tickets.take(work); }
  void work_starts(const void* work) noexcept;
  void work_ends() noexcept;
  void activity_changes(activity next) noexcept;
  void wait_starts(wait_reason why) noexcept;
  void wait_ends() noexcept;
  void steal_tried(const seat& victim, steal_status how) noexcept;
  void dequeue_starts() noexcept;
  void dequeue_ends(std::size_t jobs) noexcept;

  // Charges the innermost job with a wait for a skua::mutex, which may be zero, and gives its site.
  // Null outside any job.
  const site_record* used_mutex(std::uint64_t waited) noexcept;

 private:
  static constexpr std::ptrdiff_t no_frame = -1;

  // A timed job if it has a ticket, or else a wait.
  struct frame {
    ticket job{};
    std::ptrdiff_t depth = 0;  // the jobs that it is in, itself included
    std::uint64_t start = 0;
    std::uint64_t own_time = 0;
    std::uint64_t lock_wait = 0;
    state doing = state::running;
    unsigned inner_waits = 0;
  };

  struct site_pace {
    std::uint32_t untimed_left = 0;
    std::uint32_t unclaimed = 0;  // jobs made that no ticket stands for yet
    std::uint64_t owed = 0;       // own time that must pass to pay for asking the OS
  };

  struct reading {
    platform::thread_usage usage;
    std::uint64_t at = 0;
  };

  [[nodiscard]] bool is_worker() const noexcept { return record_.number.has_value(); }
  [[nodiscard]] bool innermost_has_frame() const noexcept { return top_depth_ == depth_; }
  frame& top() noexcept { return frames_[frame_count_ - 1]; }

  void count_made(const site_record& site, std::uint32_t jobs = 1) noexcept;
  void make_slowly(const void* work, const origin& from) noexcept;
  void start_slowly(const void* work) noexcept;
  void end_slowly() noexcept;

  void time_new_job(const void* work, site_record& site) noexcept;
  void note_producing(std::uint64_t at) noexcept;
  std::uint32_t identify() noexcept;

  void push(frame opened) noexcept;
  void pop() noexcept;
  std::uint64_t resume() noexcept;
  std::uint64_t suspend() noexcept;
  void record_job(const frame& ended, std::uint64_t end) noexcept;
  void record_wait(const frame& ended, std::uint64_t end) noexcept;
  void keep_spell(state doing, std::uint64_t start, std::uint64_t end) noexcept;

  const std::shared_ptr<pool_record> pool_;
  thread_record& record_;
  const std::uint64_t clock_cost_;

  site_record* latest_made_;
  site_record* latest_sampled_ = nullptr;  // of the jobs that stood for others
  std::ptrdiff_t depth_ = 0;
  std::ptrdiff_t top_depth_ = no_frame;
  std::size_t frame_count_ = 0;
  bool just_woke_ = false;
  std::uint32_t dequeues_untimed_left_ = 0;
  std::uint32_t dequeue_weight_ = 1;
  std::uint64_t dequeue_start_ = 0;
  std::uint64_t asleep_since_ = 0;

  std::uint64_t resumed_at_ = 0;
  std::uint64_t lock_wait_at_resume_ = 0;
  std::optional<platform::thread_usage> usage_at_resume_;
  std::optional<reading> producing_since_;
  std::uint64_t thread_serial_ = 0;

  std::array<site_pace, site_table::capacity> paces_{};
  std::array<frame, 128> frames_{};  // what is nested deeper than this is not timed
};

// ---- What every job passes through ----
// Each leaves all that is rare to one last call, so that the usual job saves no register.

inline void tracker::count_made(const site_record& site, std::uint32_t jobs) noexcept {
  record_.made.add(jobs);
  record_.made_at[site.index].add(jobs);
  paces_[site.index].unclaimed += jobs;
}

// Untimed jobs inside an untimed job start and stop no clock, so they need only be counted.
inline bool tracker::takes_in_brief(const origin& from, std::uint32_t pieces) noexcept {
  const site_record& site = *latest_made_;
  std::uint32_t& untimed_left = paces_[site.index].untimed_left;
  if (depth_ == 0 || innermost_has_frame() || untimed_left < pieces || !site.is_plainly_for(from)) {
    return false;
  }
  untimed_left -= pieces;
  count_made(site, pieces);
  record_.started.add(pieces);
  return true;
}

inline void tracker::work_made(const void* work, const origin& from) noexcept {
  const site_record& site = *latest_made_;
  std::uint32_t& untimed_left = paces_[site.index].untimed_left;
  if (!site.is_plainly_for(from) || untimed_left == 0 || pool_->tickets.may_have(work))
      [[unlikely]] {
    make_slowly(work, from);
    return;
  }
  --untimed_left;
  count_made(site);
}

inline void tracker::work_starts(const void* work) noexcept {
  record_.started.add();
  if (just_woke_ || innermost_has_frame() || pool_->tickets.may_have(work)) [[unlikely]] {
    start_slowly(work);
  } else {
    ++depth_;
  }
}

inline void tracker::work_ends() noexcept {
  if (depth_ - 1 > top_depth_) [[likely]] {
    --depth_;
  } else {
    end_slowly();
  }
}

}  // namespace skua::detail::profile

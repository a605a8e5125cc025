// A loop halves its range by forks until a part is too brief to be worth stealing. Each thread
// times its parts and sizes the next from that, so cheap iterations run in long stretches and dear
// ones singly.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <optional>
#include <skua/detail/fork.hpp>
#include <skua/detail/loop.hpp>

#include "scheduler/admission.hpp"
#include "scheduler/scheduler.hpp"

namespace skua::detail {
namespace {

using real_time = std::chrono::duration<double, std::nano>;

// A whole loop this short is over before a thief could be of use.
constexpr real_time brief_loop{2000};
// The size of a part, between these bounds, gives each worker this many. Stealing less gains less
// than it costs to move the data between caches.
constexpr double parts_per_worker = 4;
constexpr real_time shortest_part{6000};
constexpr real_time longest_part{20'000};
// A thread's last part is cut finer, so that the others are not left waiting for it.
constexpr real_time longest_last_part{3000};
// A measurement says little about later iterations, so a loop runs in at least this many steps.
// One that is expected to take less than the longest part, or to be brief, can afford fewer.
constexpr std::uint64_t fewest_steps = 16;
constexpr std::uint64_t fewest_short_steps = 3;
constexpr std::uint64_t fewest_brief_steps = 2;
// A brief loop reads the clock once in this many runs.
constexpr unsigned brief_runs_per_timing = 64;

// A long stretch is cut at a round number, so that the body's vectors stay aligned, and two threads
// share no cache line.
constexpr std::uint64_t rounded(std::uint64_t length) {
  constexpr std::uint64_t unit = 64;
  return length < 4 * unit ? length : (length + unit - 1) / unit * unit;
}

// One thread's estimate of the time that an iteration takes.
class pacer {
 public:
  explicit pacer(real_time first_guess) noexcept : cost_(first_guess) {}

  [[nodiscard]] real_time cost() const noexcept { return cost_; }

  void ran(std::uint64_t iterations) noexcept {
    const deadline now = clock::now();
    cost_ = real_time(now - std::exchange(last_, now)) / static_cast<double>(iterations);
  }

 private:
  real_time cost_;
  deadline last_ = clock::now();
};

void learn_cost(loop_history& history, real_time cost) noexcept {
  constexpr double most = 1e18;  // a coarse clock can give a cost of zero
  history.nanoseconds_each = cost.count();
  history.most_in_brief =
      static_cast<std::uint64_t>(std::max(1.0, brief_loop / std::max(cost, brief_loop / most)));
}

// A thief starts later than the caller, so the caller keeps more than half. The line moves only on
// a clear majority, as the data beside it must then move between caches.
void learn_head_start(loop_history& history, bool thief_was_late) noexcept {
  constexpr int majority = 8;
  constexpr int largest = 16;
  history.lateness += thief_was_late ? 1 : -1;
  if (history.lateness % majority == 0) {
    history.head_start = std::clamp(history.head_start + (history.lateness / majority), 0, largest);
    history.lateness = 0;
  }
}

class loop {
 public:
  loop(runner& caller, const origin& from, std::uint64_t count, const loop_body& body) noexcept
      : body_(body),
        from_(from),
        count_(count),
        workers_(caller.pool.threads.size()),
        family_{caller} {}

  [[gnu::always_inline]] void run(runner& here, loop_history& history) {
    const observed_scope observed = observe(here, this);
    if (count_ > history.most_in_brief) {
      run_shared(here, history);
    } else if (++history.runs % brief_runs_per_timing == 0) [[unlikely]] {
      time_brief(here, history);
    } else {
      run_brief(here, history);
    }
  }

 private:
  [[gnu::noinline]] void run_shared(runner& here, loop_history& history) {
    pacer pace(real_time{history.nanoseconds_each});
    const std::uint64_t middle =
        rounded((count_ / 2) + (count_ / 64 * static_cast<unsigned>(history.head_start)));
    if (const auto late = divide(here, pace, 0, middle, count_)) {
      learn_head_start(history, *late);
    }
    learn_cost(history, pace.cost());
  }

  [[gnu::always_inline]] void run_brief(runner& here, loop_history& history) {
    if (!run_part(here, 0, count_, fewest_brief_steps)) {
      history.runs = brief_runs_per_timing - 1;  // it may have turned slow
    }
  }

  [[gnu::noinline]] void time_brief(runner& here, loop_history& history) {
    const real_time before{history.nanoseconds_each};
    pacer pace(before);
    run_brief(here, history);
    pace.ran(count_);
    // One slightly slow run is more likely an interrupt, or cold caches, than a change.
    const bool is_clear = !is_short(pace.cost());
    learn_cost(history, is_clear ? pace.cost() : std::min(pace.cost(), 1.5 * before));
  }

  // To observers, each thread's stretch of work on the loop is one piece, known by `key`.
  observed_scope observe(runner& here, const void* key) const noexcept {
    if (here.is_observed()) [[unlikely]] {
      here.note_made(key, from_);
    }
    return {here, key, false};
  }

  [[nodiscard]] bool failed() const noexcept { return failed_.load(std::memory_order_relaxed); }

  void step(std::uint64_t begin, std::uint64_t end) {
    try {
      body_.run(body_.self, begin, end);
    } catch (...) {
      failed_.store(true, std::memory_order_relaxed);
      throw;
    }
  }

  [[nodiscard]] bool is_short(real_time cost) const noexcept {
    return cost * static_cast<double>(count_) < longest_part;
  }

  [[nodiscard]] bool is_one_part(const runner& here, std::uint64_t length,
                                 real_time cost) const noexcept {
    const real_time share =
        cost * (static_cast<double>(count_) / (parts_per_worker * static_cast<double>(workers_)));
    const real_time longest = !is_short(cost) && here.forks.empty()
                                  ? longest_last_part
                                  : std::clamp(share, shortest_part, longest_part);
    return length == 1 || cost * static_cast<double>(length) <= longest;
  }

  // For a thief.
  void take_part(std::uint64_t begin, std::uint64_t end, real_time cost) {
    seat_of(*current).ancestors.add(&family_);
    pacer pace(cost);
    const observed_scope observed = observe(*current, &pace);
    halve(*current, pace, begin, end);
  }

  void halve(runner& here, pacer& pace, std::uint64_t begin, std::uint64_t end) {
    if (is_one_part(here, end - begin, pace.cost())) {
      here.forks.share_all();
      run_part(here, begin, end, is_short(pace.cost()) ? fewest_short_steps : fewest_steps);
      pace.ran(end - begin);
      return;
    }
    if (!failed()) {
      divide(here, pace, begin, begin + rounded((end - begin) / 2), end);
    }
  }

  // Says whether a thief was still busy when this thread was done. Unset if none came.
  std::optional<bool> divide(runner& here, pacer& pace, std::uint64_t begin, std::uint64_t middle,
                             std::uint64_t end) {
    auto left = [&] { halve(here, pace, begin, middle); };
    auto right = [this, middle, end, cost = pace.cost()] { take_part(middle, end, cost); };
    fork<decltype(right)> pending(right);
    here.forks.push(&pending);
    call_beside<decltype(left)>(here, left, pending);
    if (here.forks.drop_newest()) {
      halve(here, pace, middle, end);
      return std::nullopt;
    }
    const bool late = !pending.is_finished();
    pending.collect(here, &family_);
    return late;
  }

  // Runs a part in steps. What is left stays private, so that no thief disturbs it, and yet a raid
  // takes it if the part turns out slow. False if one did.
  [[gnu::always_inline]] bool run_part(runner& here, std::uint64_t begin, std::uint64_t end,
                                       std::uint64_t steps_in_loop) {
    // So few iterations may be meant to run side by side.
    const bool singly = body_.runs_singly || count_ <= workers_ + 1;
    const std::uint64_t length = singly ? 1 : rounded(((count_ - 1) / steps_in_loop) + 1);
    for (; end - begin > length && !failed(); begin += length) {
      auto now = [&] { step(begin, begin + length); };
      auto later = [this, rest = begin + length, end] {
        take_part(rest, end, real_time{loop_history{}.nanoseconds_each});
      };
      fork<decltype(later)> pending(later);
      here.forks.push_privately(&pending);
      here.pool.sleep.announce(backlog::many);
      call_beside<decltype(now)>(here, now, pending);
      if (!here.forks.drop_newest()) {
        pending.collect(here, &family_);
        return false;
      }
    }
    if (!failed()) {
      step(begin, end);
    }
    return true;
  }

  const loop_body& body_;
  const origin& from_;
  const std::uint64_t count_;
  const std::uint64_t workers_;
  const fork_family family_;
  std::atomic<bool> failed_{false};
};

}  // namespace

std::size_t workers_in(const scheduler& pool) noexcept { return pool.threads.size(); }

void run_loop(scheduler& pool, const origin& from, std::uint64_t count, const loop_body& body,
              loop_history& history) {
  const inline_visit inside(pool);
  loop(inside.here, from, count, body).run(inside.here, history);
}

}  // namespace skua::detail

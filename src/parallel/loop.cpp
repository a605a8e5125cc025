// A loop halves its range by forks until a part is worth one leaf. Each thread times its leaves and
// sizes the next from that, so cheap iterations run in long stretches and dear ones singly.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <optional>
#include <skua/detail/fork.hpp>
#include <skua/detail/loop.hpp>

#include "scheduler/scheduler.hpp"

namespace skua::detail {
namespace {

using std::chrono::nanoseconds;

// A leaf this long hides its fork and its look at the clock. A whole loop this short is over before
// a thief could be of use.
constexpr nanoseconds shortest_leaf{2000};
// Later leaves take up to this share of the time so far, which bounds the idleness at the end.
constexpr int leaves_per_elapsed = 128;
constexpr nanoseconds longest_leaf{100'000};
// A measurement says little about later iterations, so a loop is never cut more coarsely than this.
constexpr std::uint64_t fewest_leaves = 16;
constexpr std::uint64_t fewest_brief_leaves = 4;
// A brief loop reads the clock once in this many runs.
constexpr unsigned brief_runs_per_timing = 16;

// One thread's leaf size.
class pacer {
 public:
  explicit pacer(std::uint64_t first_grain) noexcept : grain(first_grain) {}

  void ran(std::uint64_t iterations) noexcept {
    const deadline now = clock::now();
    const nanoseconds wanted =
        std::clamp((now - started_) / leaves_per_elapsed, shortest_leaf, longest_leaf);
    const auto took = std::max(now - std::exchange(last_, now), nanoseconds{1});
    const double fitting = static_cast<double>(iterations) * static_cast<double>(wanted.count()) /
                           static_cast<double>(took.count());
    grain = static_cast<std::uint64_t>(std::clamp(fitting, 1.0, 1e18));
  }

  std::uint64_t grain;

 private:
  deadline started_ = clock::now();
  deadline last_ = started_;
};

class loop {
 public:
  loop(scheduler& pool, const origin& from, std::uint64_t count, loop_body body) noexcept
      : body_(body),
        from_(from),
        count_(count),
        for_each_thread_(count <= pool.threads.size() + 1) {}

  void run(runner& here, loop_history& history) {
    if (count_ > history.grain) {
      history.grain = take_part(here, 0, count_, history.grain);
      return;
    }
    const observed_scope observed = observe(here, this);
    std::optional<pacer> timing;
    if (++history.runs % brief_runs_per_timing == 0) {
      timing.emplace(1);
    }
    if (!run_briefly(here)) {
      history.grain = count_ / 2;
    } else if (timing) {
      timing->ran(count_);
      history.grain = timing->grain;
    }
  }

 private:
  // To observers, each thread's stretch of work on the loop is one piece, known by `key`.
  observed_scope observe(runner& here, const void* key) const noexcept {
    if (here.is_observed()) [[unlikely]] {
      here.note_made(key, from_);
    }
    return {here, key, false};
  }

  [[nodiscard]] std::uint64_t largest_leaf(std::uint64_t leaves) const noexcept {
    return for_each_thread_ ? 1 : ((count_ - 1) / leaves) + 1;
  }

  void leaf(std::uint64_t begin, std::uint64_t end) {
    try {
      body_.run(body_.self, begin, end);
    } catch (...) {
      failed_.store(true, std::memory_order_relaxed);
      throw;
    }
  }

  // Returns the grain that it ended with.
  std::uint64_t take_part(runner& here, std::uint64_t begin, std::uint64_t end,
                          std::uint64_t grain) {
    pacer pace(grain);
    const observed_scope observed = observe(here, &pace);
    halve(here, pace, begin, end);
    return pace.grain;
  }

  void halve(runner& here, pacer& pace, std::uint64_t begin, std::uint64_t end) {
    if (failed_.load(std::memory_order_relaxed)) {
      return;
    }
    if (end - begin <= std::min(pace.grain, largest_leaf(fewest_leaves))) {
      leaf(begin, end);
      pace.ran(end - begin);
      return;
    }
    const std::uint64_t middle = begin + ((end - begin) / 2);
    auto left = [&] { halve(here, pace, begin, middle); };
    auto right = [this, owner = &here, &pace, middle, end, grain = pace.grain] {
      if (current == owner) {
        halve(*owner, pace, middle, end);
      } else {
        take_part(*current, middle, end, grain);
      }
    };
    join<decltype(left), decltype(right)>(here, left, right);
  }

  // For a loop that was brief last time. What is left stays private, so that no thief disturbs it,
  // and yet a raid takes it if this run turns out slow. False if one did.
  bool run_briefly(runner& here) {
    const std::uint64_t step = largest_leaf(fewest_brief_leaves);
    std::uint64_t begin = 0;
    for (; count_ - begin > step; begin += step) {
      auto now = [&] { leaf(begin, begin + step); };
      auto later = [this, rest = begin + step] { take_part(*current, rest, count_, 1); };
      fork<decltype(later)> pending(later);
      here.forks.push_privately(&pending);
      here.pool.sleep.announce(backlog::many);
      call_beside<decltype(now)>(here, now, pending);
      if (!here.forks.drop_newest()) {
        pending.collect(here);
        return false;
      }
    }
    leaf(begin, count_);
    return true;
  }

  const loop_body body_;
  const origin& from_;
  const std::uint64_t count_;
  const bool for_each_thread_;  // so few iterations that they may be meant to meet
  std::atomic<bool> failed_{false};
};

}  // namespace

void run_loop(scheduler& pool, const origin& from, std::uint64_t count, loop_body body,
              loop_history& history) {
  std::optional<visit> inside;
  if (current == nullptr || &current->pool != &pool) {
    inside.emplace(pool);
  }
  loop(pool, from, count, body).run(*current, history);
}

}  // namespace skua::detail

#pragma once

// A program is a tree of tasks that depends only on its seed. Each task owns a range of the ledger:
// the first entry is its own, and it deals the rest out to operations that make more tasks.
//
// No program can deadlock a correct pool. A task waits only for its descendants, work flows from
// the first pool to the second only, nothing under a strand's task waits for a strand, and a wait
// that needs another thread takes one of a few permits, so the spares never run out.

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <skua/skua.hpp>
#include <utility>
#include <vector>

#include "dice.hpp"
#include "ledger.hpp"

namespace skua::stress {

/// Each program uses only some features, since together they would keep each other from extremes.
enum class feature : std::uint8_t {
  execute,
  futures,
  fork_join,
  loops,
  groups,
  strands,
  periodic,
  stop_tokens,
  blocking,
  unseen_blocking,
  resizing,
  second_pool,
  asio,
  // These only vary the operations above.
  continuations,
  combinations,
  promises,
  timers,
  coroutines,
  cancelling,
  throwing,
  priorities,
  pauses,
  count,
};

/// From this size, a program leaves out what sleeps or starts threads, which would take minutes.
constexpr std::uint32_t large_program = 1U << 13;

enum class ending : std::uint8_t { when_done, shutdown, shutdown_now };

/// A pool, and what the test knows of it.
struct venue {
  pool_options options;
  std::optional<thread_pool> pool;
  std::optional<strand> in_order;
  std::uint64_t strand_turns = 0;
  extras more;
};

class permits {
 public:
  void grant(int count) { left_ = count; }

  /// Holds a permit for as long as it lives. Null if none is left.
  auto take() {
    const auto give_back = [](permits* to) { to->left_.fetch_add(1, std::memory_order_relaxed); };
    std::unique_ptr<permits, decltype(give_back)> permit(this);
    if (left_.fetch_sub(1, std::memory_order_relaxed) <= 0) {
      permit.reset();
    }
    return permit;
  }

 private:
  std::atomic<int> left_{0};
};

struct program {
  std::uint64_t seed;
  std::atomic<bool>& alive;
  std::uint32_t features = 0;
  std::vector<feature> operations{};
  /// The most entries that one operation gets. If that is few, tasks have many children.
  std::uint32_t largest_share = 0;
  std::uint32_t throw_rarity = 0;
  ending end = ending::when_done;
  /// The entry whose task ends the pools, if it runs before the main thread does that.
  std::uint32_t stopper = 0;

  std::vector<entry> ledger{};
  std::array<venue, 2> venues{};
  permits waits{};
  permits unseen_waits{};
  std::atomic<bool> stopping{false};

  [[nodiscard]] bool has(feature wanted) const {
    return (features >> static_cast<unsigned>(wanted) & 1) != 0;
  }
  [[nodiscard]] bool is_stopping() const { return stopping.load(std::memory_order_relaxed); }
  [[nodiscard]] bool is_cancelling() const { return is_stopping() && end == ending::shutdown_now; }

  void stop();
  void resize(thread_pool& pool, dice& random) const;
};

/// A range of the ledger, and the circumstances of the code that is to use it.
struct share {
  program* whole;
  std::uint32_t first;
  std::uint32_t size;
  std::uint8_t pool_index = 0;
  bool nested = false;  // in a task of either pool
  bool inside = false;  // in a task of this pool
  bool under_strand = false;

  [[nodiscard]] entry& own() const { return whole->ledger[first]; }
  [[nodiscard]] venue& home() const { return whole->venues[pool_index]; }
  [[nodiscard]] thread_pool& pool() const { return *home().pool; }
  [[nodiscard]] bool has(feature wanted) const { return whole->has(wanted); }

  /// Whether the task with the first entry ends by throwing.
  [[nodiscard]] bool throws() const {
    return has(feature::throwing) && dice(~whole->seed, first).one_in(whole->throw_rarity);
  }

  /// Removes the first entries and returns them.
  share take(std::uint32_t count) {
    share taken = *this;
    taken.size = count;
    first += count;
    size -= count;
    return taken;
  }

  share take_some(dice& random) {
    return take(std::min(size, random.between(1, std::clamp(size / 2, 4U, whole->largest_share))));
  }

  /// One of `count` nearly equal pieces.
  [[nodiscard]] share piece(std::uint32_t index, std::uint32_t count) const {
    share rest = *this;
    rest.take(index * (size / count));
    return index + 1 == count ? rest : rest.take(size / count);
  }
};

enum class runs_on : std::uint8_t { pool, any_thread };

/// The callable behind every task.
class step {
 public:
  step(share range, kind what, runs_on where = runs_on::pool);

  result operator()() const;

  /// The call in two halves, for a caller that deals out the children's entries itself.
  [[nodiscard]] share begin() const;
  [[nodiscard]] result finish() const;

  [[nodiscard]] bool is_intact() const { return capture_ != nullptr; }

 private:
  share range_;
  capture capture_;
  bool needs_pool_thread_;
};

/// Uses up the range with operations, or with one.
void operate_on_all(share range);
void operate(share range, dice& random);

void execute_one(share range, dice& random);
void fork_pieces(share range, dice& random);
void loop_over_pieces(share range, dice& random);
void post_handlers(share range, dice& random);
void run_group(share range, dice& random);
void use_future(share range, dice& random);
void stop_running_task(share range, dice& random);

void pause(dice& random);
task_options pick_options(const share& range, dice& random);

/// Checks that the pool had the right to refuse, and counts that it did.
void note_refusal(const share& range, std::optional<rejection> reason);

/// False if the pool refused the task with the range's first entry.
template <std::invocable Submit>
bool offer(const share& range, Submit submit) {
  try {
    submit();
    return true;
  } catch (const rejected_error& refusal) {
    note_refusal(range, refusal.reason());
    return false;
  }
}

/// Calls `join`, which is to run each of the range's pieces as a part.
template <std::invocable Join>
void join_pieces(share range, std::uint32_t count, Join join) {
  bool whole = false;
  try {
    whole = offer(range, join);
  } catch (const planned_error& error) {
    error.hear();
  }
  for (std::uint32_t index = 0; index < count; ++index) {
    const entry& part = range.piece(index, count).own();
    require(part.is_over() && (part.runs == 1 || !whole), "a join waits for all of its parts");
  }
}

/// A task for the range's strand, which checks that it has the strand to itself, and that the task
/// that was given after it has not run.
struct strand_step {
  strand_step(share range, const entry* given_next);
  result operator()() const;

  step body;
  std::uint64_t* turns;
  const entry* next;
};

}  // namespace skua::stress

#pragma once

// What one seat's threads did. Only the seat's thread writes it, and any thread may read it.

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <skua/detail/runner.hpp>
#include <vector>

#include "profile/measures.hpp"
#include "profile/site_table.hpp"
#include "profile/ticket_table.hpp"

namespace skua::detail::profile {

// `absent` is a worker with no thread, or a guest that is not in a wait.
enum class state : std::uint8_t {
  running,
  searching,
  asleep,
  waiting,
  blocked,
  full_queue,
  absent
};

inline constexpr std::size_t state_count = static_cast<std::size_t>(state::absent);

// Workers up to this number are told apart in tables that would otherwise grow as its square.
inline constexpr std::size_t detailed_workers = 64;

// A timed job if it has a ticket, or else a spell in one state.
struct slice {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  ticket job{};
  state doing = state::running;
  std::uint32_t thread = 0;
};

class alignas(cache_line) thread_record {
 public:
  thread_record(std::optional<std::size_t> worker, std::size_t slices_kept)
      : number(worker), slices_(slices_kept) {}

  [[nodiscard]] state doing() const noexcept { return doing_.get(); }
  [[nodiscard]] std::uint64_t time_in(state which) const noexcept {
    return times_[static_cast<std::size_t>(which)].read();
  }
  void switch_to(state next, std::uint64_t at) noexcept;

  void keep(slice ended) noexcept;
  [[nodiscard]] std::vector<slice> latest_slices(std::size_t most) const;

  // Between these two, the OS's account of the calling thread adds to usage().
  void thread_arrives() noexcept;
  void thread_leaves() noexcept;
  [[nodiscard]] std::optional<platform::thread_usage> usage() const;

  const std::optional<std::size_t> number;          // none for a guest
  relaxed<std::uint32_t> thread;                    // zero until it is known
  relaxed<std::uint32_t> outsider;                  // the same, for a guest that no pool started
  std::atomic<site_record*> running_site{nullptr};  // of the innermost job, if that is timed
  std::atomic<bool> in_use{true};                   // a guest's record passes to a later seat

  counter made;
  counter started;
  std::array<counter, 3> steals;  // by steal_status
  counter dequeues;
  counter empty_dequeues;
  counter dequeued_jobs;
  counter dequeue_time;
  std::array<counter, detailed_workers + 1> stolen_from;  // the last is anyone else
  std::array<counter, site_table::capacity> made_at;

  // For a guest, the span in which it made jobs.
  total first_made_at;
  total last_made_at;
  time_split while_producing;

 private:
  relaxed<state> doing_{state::absent};
  std::array<stopwatch, state_count> times_;

  mutable std::mutex mutex_;   // guards the rest
  std::vector<slice> slices_;  // a ring
  std::size_t slices_seen_ = 0;
  std::optional<platform::thread_usage> on_arrival_;
  std::optional<platform::thread_usage> of_earlier_threads_;
};

}  // namespace skua::detail::profile

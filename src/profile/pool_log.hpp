#pragma once

// One pool's part of a recording: its record, and what is seen by looking at it from time to time.
// One thread at a time may use it, and never from inside the roster's gate.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <skua/stats.hpp>
#include <vector>

#include "profile/pool_record.hpp"

namespace skua::detail::profile {

// Each tick takes a CPU from a worker, so they grow apart as the samples do.
inline constexpr std::uint64_t tick_spacing = 5'000'000;
inline constexpr std::uint64_t longest_tick_spacing = 4 * tick_spacing;

struct sample {
  static constexpr std::size_t worker_states = static_cast<std::size_t>(state::full_queue);
  using times = std::array<std::uint64_t, worker_states>;

  std::uint64_t at = 0;
  std::size_t queued = 0;
  std::uint64_t made = 0;
  std::uint64_t started = 0;
  std::uint64_t guest_on_cpu = 0;
  std::uint64_t guest_waiting_for_cpu = 0;
  std::uint64_t guest_waiting = 0;
  std::uint64_t full_queue = 0;
  times all_workers{};
  std::vector<times> workers{};
};

// All that is needed to write a pool out.
struct pool_view {
  const scheduler& pool;
  const pool_record& record;
  std::vector<const thread_record*> threads;
  const pool_stats& stats_before;
  pool_stats stats;
  std::vector<sample> samples;  // the last is of this moment
  std::uint64_t epoch;          // when the recording began
};

void write_summary(json& out, const pool_view& view, bool ended);
// Each event comes after a line break.
void write_events(json& out, const pool_view& view, std::size_t most_slices);

class pool_log {
 public:
  // Starts observing the pool.
  explicit pool_log(std::shared_ptr<scheduler> pool);

  [[nodiscard]] const std::shared_ptr<scheduler>& pool() const noexcept { return pool_; }

  void tick();
  [[nodiscard]] std::uint64_t sample_spacing() const noexcept { return sample_spacing_; }
  [[nodiscard]] pool_view view(std::uint64_t epoch) const;

 private:
  void share_out_idleness(const std::vector<const thread_record*>& threads, std::uint64_t elapsed);

  const std::shared_ptr<scheduler> pool_;
  const std::shared_ptr<pool_record> record_ = std::make_shared<pool_record>();
  const pool_stats stats_before_;
  std::vector<sample> samples_;
  std::uint64_t sample_spacing_ = tick_spacing;
  std::uint64_t last_tick_ = now();
};

}  // namespace skua::detail::profile

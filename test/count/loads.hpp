#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "machine.hpp"

namespace skua::count {

inline constexpr nanoseconds mean_task{5'000};

struct load {
  std::string_view name;
  // Keeps a pool of this size at work for ever.
  void (*run)(std::size_t workers);
  // In the largest pool: writes to any one line, for each task.
  double most_on_one_line = 0.1;
  // Set if shared reads are known to rise with the pool. They may then treble, and not just double.
  bool scans_threads = false;
};

std::span<const load> loads();

// The nested load with a fault put in: each task writes to one line that the whole pool shares.
load planted_write();

// ---- measure.cpp: the loads' own bookkeeping, which must not be counted ----

// Spends one task's time. The process ends in here, once enough tasks are done.
void do_task();
// False if this many tasks are unfinished. Otherwise it notes one more.
bool may_submit(std::size_t most_unfinished);
// Spends a random time, as between independent arrivals, counted from the last one's due time.
void await_arrival(nanoseconds& due, nanoseconds mean_gap);

}  // namespace skua::count

#pragma once

// What the threads of one pool write during one recording. Any thread may use it, even from inside
// the roster's gate: its lock is held only to look up a record.

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "profile/site_table.hpp"
#include "profile/thread_record.hpp"
#include "profile/ticket_table.hpp"

namespace skua::detail::profile {

class pool_record {
 public:
  // Each lasts as long as the pool_record.
  thread_record& worker(std::size_t number);
  thread_record& claim_guest();

  // The workers by number, then the guests.
  [[nodiscard]] std::vector<const thread_record*> threads() const;

  std::atomic<bool> closed{false};
  site_table sites;
  ticket_table tickets;
  distribution dequeue;

 private:
  using records = std::vector<std::unique_ptr<thread_record>>;

  mutable std::mutex mutex_;
  records workers_;
  records guests_;
};

}  // namespace skua::detail::profile

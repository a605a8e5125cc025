#pragma once

// Carries what is known of a timed job from its making to its start, keyed by the job's address.
// Any thread may use it without a lock. Whoever has the job at the time owns its ticket.

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <skua/detail/sync.hpp>

#include "profile/site_table.hpp"

namespace skua::detail::profile {

struct ticket {
  site_record* site = nullptr;  // null for a job that is not timed
  std::uint64_t ready_at = 0;
  std::uint32_t ready_on = 0;  // a thread's id
  std::uint32_t weight = 0;    // the jobs that it stands for
};

class ticket_table {
 public:
  // Null if there is no room. The job has no ticket yet.
  ticket* issue(const void* work, site_record& site) noexcept {
    const std::size_t first = bucket_of(work);
    for (std::size_t index = first; index < first + bucket_size; ++index) {
      const void* empty = nullptr;
      if (keys_[index].load(std::memory_order_relaxed) == nullptr &&
          keys_[index].compare_exchange_strong(empty, work, std::memory_order_acquire)) {
        site.tickets.add(1);
        tickets_[index].site = &site;
        return &tickets_[index];
      }
    }
    return nullptr;
  }

  ticket* find(const void* work) noexcept {
    const std::size_t first = bucket_of(work);
    for (std::size_t index = first; index < first + bucket_size; ++index) {
      if (keys_[index].load(std::memory_order_relaxed) == work) [[unlikely]] {
        return &tickets_[index];
      }
    }
    return nullptr;
  }

  ticket take(const void* work) noexcept {
    const ticket* found = find(work);
    if (found == nullptr) [[likely]] {
      return {};
    }
    const ticket taken = *found;
    const auto index = static_cast<std::size_t>(found - tickets_.data());
    keys_[index].store(nullptr, std::memory_order_release);  // with issue()
    taken.site->tickets.subtract(1);
    return taken;
  }

 private:
  static constexpr std::size_t bucket_size = 8;      // one cache line of keys
  static constexpr std::size_t bucket_count = 4093;  // a prime, as stacks lie powers of two apart

  // Neighbours in memory share a bucket, so a run of jobs reads few lines, and in order.
  static std::size_t bucket_of(const void* work) noexcept {
    return reinterpret_cast<std::uintptr_t>(work) / 128 % bucket_count * bucket_size;
  }

  alignas(cache_line) std::array<std::atomic<const void*>, bucket_count * bucket_size> keys_{};
  std::array<ticket, bucket_count * bucket_size> tickets_;
};

}  // namespace skua::detail::profile

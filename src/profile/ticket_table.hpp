#pragma once

// Carries what is known of a timed job from its making to its start, keyed by the job's address.
// Any thread may use it without a lock. Whoever has the job at the time owns its ticket, but
// a canceller or a helping waiter may take the job from under a set_ready().

#include <array>
#include <atomic>
#include <bit>
#include <concepts>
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
  // False if there is no room. The job has no ticket yet.
  bool issue(const void* work, const ticket& given) noexcept {
    const std::size_t bucket = bucket_of(work);
    for (unsigned used = used_[bucket].load(std::memory_order_relaxed); used != all_used;) {
      const auto place = static_cast<unsigned>(std::countr_one(used));
      used = used_[bucket].fetch_or(bit_for(place), std::memory_order_acquire);  // with take()
      if ((used & bit_for(place)) == 0) {
        const std::size_t index = (bucket * bucket_size) + place;
        keys_[index].set(work);
        entry& added = entries_[index];
        added.site = given.site;
        added.ready_at.set(given.ready_at);
        added.ready_on.set(given.ready_on);
        added.weight = given.weight;
        given.site->tickets.add(1);
        return true;
      }
    }
    return false;
  }

  // False for most jobs that have no ticket, and never for one that has.
  [[nodiscard]] bool may_have(const void* work) const noexcept {
    return used_[bucket_of(work)].load(std::memory_order_relaxed) != 0;
  }

  // Does nothing for a job with no ticket. `stamp` gives the moment and the thread's id.
  template <std::invocable Stamp>
  void set_ready(const void* work, Stamp stamp) noexcept {
    if (const std::size_t index = find(work); index != none) {
      const auto [at, thread] = stamp();
      entries_[index].ready_at.set(at);
      entries_[index].ready_on.set(thread);
    }
  }

  ticket take(const void* work) noexcept {
    const std::size_t index = find(work);
    if (index == none) [[likely]] {
      return {};
    }
    const entry& found = entries_[index];
    const ticket taken{found.site, found.ready_at.get(), found.ready_on.get(), found.weight};
    keys_[index].set(nullptr);
    used_[index / bucket_size].fetch_xor(bit_for(index % bucket_size), std::memory_order_release);
    taken.site->tickets.subtract(1);
    return taken;
  }

 private:
  struct entry {
    site_record* site = nullptr;
    relaxed<std::uint64_t> ready_at;
    relaxed<std::uint32_t> ready_on;
    std::uint32_t weight = 0;
  };

  static constexpr std::size_t none = SIZE_MAX;
  static constexpr std::size_t bucket_size = 8;
  static constexpr unsigned all_used = (1U << bucket_size) - 1;
  static constexpr std::size_t bucket_count = 4093;  // a prime, as stacks lie powers of two apart

  static std::uint8_t bit_for(std::size_t place) noexcept {
    return static_cast<std::uint8_t>(1U << place);
  }

  // Neighbours in memory share a bucket, so a run of jobs reads few lines, and in order.
  static std::size_t bucket_of(const void* work) noexcept {
    return reinterpret_cast<std::uintptr_t>(work) / 128 % bucket_count;
  }

  [[nodiscard]] std::size_t find(const void* work) const noexcept {
    const std::size_t bucket = bucket_of(work);
    for (unsigned used = used_[bucket].load(std::memory_order_relaxed); used != 0;
         used &= used - 1) {
      const std::size_t index =
          (bucket * bucket_size) + static_cast<unsigned>(std::countr_zero(used));
      if (keys_[index].get() == work) {
        return index;
      }
    }
    return none;
  }

  // A bit for each place. It is all that most jobs read, and small enough to stay in the cache.
  alignas(cache_line) std::array<std::atomic<std::uint8_t>, bucket_count> used_{};
  alignas(cache_line) std::array<relaxed<const void*>, bucket_count * bucket_size> keys_;
  std::array<entry, bucket_count * bucket_size> entries_;
};

}  // namespace skua::detail::profile

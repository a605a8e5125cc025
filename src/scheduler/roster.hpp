#pragma once

// A pool's seats, and the gate that guards whatever is freed while the pool runs: guests' seats,
// outgrown rings and the global queue's blocks. Touch those only under a `reading` or an
// `exclusive`, and never run a user's code or wait for a thread under either.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <skua/stats.hpp>
#include <span>
#include <vector>

#include "scheduler/gate.hpp"
#include "scheduler/seat.hpp"
#include "scheduler/seat_list.hpp"

namespace skua::detail {

class roster {
 public:
  // Shared access. It takes no lock, unless the thread has no seat or meets an `exclusive`. It may
  // nest inside either kind.
  class reading {
   public:
    reading(roster& seats, seat* own) noexcept : own_(own) {
      if (outer_ != &seats) {
        if (own_ != nullptr) {
          seats.enter(*own_);
        } else {
          lock_ = std::unique_lock(seats.closer_);
        }
        inside = &seats;
      }
    }

    reading(const reading&) = delete;
    reading& operator=(const reading&) = delete;

    ~reading() {
      if (inside != outer_ && own_ != nullptr) {
        leave(*own_);
      }
      inside = outer_;
    }

   private:
    seat* own_;
    const roster* outer_ = inside;
    std::unique_lock<std::mutex> lock_;
  };

  class exclusive {
   public:
    explicit exclusive(roster& seats) noexcept;
    exclusive(const exclusive&) = delete;
    exclusive& operator=(const exclusive&) = delete;
    ~exclusive();

   private:
    roster& seats_;
    std::scoped_lock<std::mutex> lock_;
  };

  // A `reading` for the hottest path, with nothing nested in it or around it.
  void enter(seat& own) noexcept {
    while (!gate_.try_enter(own.pass)) [[unlikely]] {
      const std::scoped_lock until_open(closer_);
    }
  }
  static void leave(seat& own) noexcept { gate<>::leave(own.pass); }

  // ---- Any thread, at any time ----

  seat& add_worker(scheduler& pool, std::uint32_t worker_id);
  seat& add_guest(scheduler& pool);
  void show_to_thieves(seat& guest);
  void vacate(seat& guest) noexcept;
  // Tells each seat whether its pool is observed.
  void refresh_observation() noexcept;

  [[nodiscard]] bool has_many_vacant() const noexcept;

  // ---- Under a reading ----

  [[nodiscard]] std::span<seat* const> everyone() const noexcept { return everyone_.get(); }
  // The workers, and the guests that have forked.
  [[nodiscard]] std::span<seat* const> victims() const noexcept { return victims_.get(); }

  // True if, at some moment during the call, every accepted job was retired.
  [[nodiscard]] bool all_retired() const noexcept;

  // The counts of the seats that are gone.
  [[nodiscard]] const worker_stats& departed() const noexcept { return departed_; }

  // ---- Under an exclusive ----

  void remove_vacant() noexcept;

 private:
  seat& add(scheduler& pool, std::uint32_t worker_id);

  SKUA_API static constinit thread_local const roster* inside;

  gate<> gate_;
  seat_list everyone_;
  seat_list victims_;

  alignas(cache_line) std::mutex closer_;
  std::mutex writer_;  // guards the rest, and appending; never held while waiting
  std::vector<std::unique_ptr<seat>> owned_;
  std::atomic<std::size_t> vacant_{0};
  std::uint64_t departed_unretired_ = 0;
  worker_stats departed_;
};

}  // namespace skua::detail

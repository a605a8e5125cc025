#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <skua/detail/constant_mutex.hpp>
#include <skua/detail/export.hpp>
#include <source_location>

namespace skua {
namespace detail {

SKUA_API extern constinit std::atomic<bool> mutexes_are_recorded;

}  // namespace detail

// A std::mutex whose waits show in a recording. To wait on it, use std::condition_variable_any.
class SKUA_API mutex {
 public:
  // It is known by the line that constructs it.
  constexpr mutex(std::source_location where = std::source_location::current()) noexcept
      : made_at_(where) {}
  // The name is not copied, and must outlive the mutex.
  constexpr explicit mutex(const char* name,
                           std::source_location where = std::source_location::current()) noexcept
      : name_(name), made_at_(where) {}

  mutex(const mutex&) = delete;
  mutex& operator=(const mutex&) = delete;

  void lock(std::source_location where = std::source_location::current()) {
    if (is_recorded()) [[unlikely]] {
      lock_and_note(where);
    } else {
      inner_.lock();
    }
  }

  [[nodiscard]] bool try_lock(
      std::source_location where = std::source_location::current()) noexcept {
    const bool taken = inner_.try_lock();
    if (taken && is_recorded()) [[unlikely]] {
      note_taken(where, 0);
    }
    return taken;
  }

  void unlock() noexcept {
    if (hold_.since != 0) [[unlikely]] {
      unlock_and_note();
    } else {
      inner_.unlock();
    }
  }

 private:
  // A hold that is being timed. The times are nanoseconds.
  struct timed_hold {
    std::uint64_t since = 0;
    std::uint64_t waited = 0;
    std::uint32_t weight = 0;
    std::source_location where{};
  };

  static bool is_recorded() noexcept {
    return detail::mutexes_are_recorded.load(std::memory_order_relaxed);
  }

  void lock_and_note(std::source_location where);
  void note_taken(std::source_location where, std::uint64_t waiting_since) noexcept;
  void unlock_and_note() noexcept;

  detail::constant_mutex inner_;  // it guards the next four
  timed_hold hold_;
  std::uint32_t untimed_left_ = 0;
  std::uint32_t next_weight_ = 1;
  std::uint32_t timed_holds_ = 0;
  const char* name_ = nullptr;
  std::source_location made_at_;
};

}  // namespace skua

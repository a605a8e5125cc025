// Waiting on an address, from mutexes and condition variables. A sleeper reads the word and lists
// itself under its bucket's mutex, and a waker takes that mutex after it has changed the word. So
// either the sleeper sees the change, or the waker finds the sleeper.

#include "platform/futex.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <memory>
#include <skua/detail/sync.hpp>

#include "platform/posix/timespec.hpp"

namespace skua::platform {
namespace {

// A condition variable whose timed wait ignores the wall clock. std::condition_variable's does so
// only where the C library has pthread_cond_clockwait.
class steady_condition {
 public:
  steady_condition() {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
#ifndef __APPLE__
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    pthread_cond_init(&native_, &attributes);
    pthread_condattr_destroy(&attributes);
  }

  steady_condition(const steady_condition&) = delete;
  steady_condition& operator=(const steady_condition&) = delete;
  ~steady_condition() { pthread_cond_destroy(&native_); }

  void signal() { pthread_cond_signal(&native_); }

  void wait(pthread_mutex_t& mutex, detail::deadline limit) {
    if (limit == detail::never) {
      pthread_cond_wait(&native_, &mutex);
    } else if (const auto now = detail::clock::now(); now < limit) {
      // Some systems refuse a very long wait, and the caller would then spin.
      wait_for(mutex, std::min<std::chrono::nanoseconds>(limit - now, std::chrono::days(365)));
    }
  }

 private:
  void wait_for(pthread_mutex_t& mutex, std::chrono::nanoseconds length) {
#ifdef __APPLE__
    const timespec relative = to_timespec(length);
    pthread_cond_timedwait_relative_np(&native_, &mutex, &relative);
#else
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    const timespec until = to_timespec(std::chrono::seconds(now.tv_sec) +
                                       std::chrono::nanoseconds(now.tv_nsec) + length);
    pthread_cond_timedwait(&native_, &mutex, &until);
#endif
  }

  pthread_cond_t native_{};
};

struct sleeper {
  const void* word;  // null once it is woken
  sleeper* next;
  steady_condition woken{};
};

struct alignas(detail::cache_line) bucket {
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  sleeper* first = nullptr;
};

// A prime number of them, so that words a power of two apart still spread out.
constinit std::array<bucket, 251> buckets{};

bucket& bucket_of(const void* word) {
  return buckets[reinterpret_cast<std::uintptr_t>(word) % buckets.size()];
}

void wake(const void* word, std::size_t most) {
  bucket& home = bucket_of(word);
  pthread_mutex_lock(&home.mutex);
  for (sleeper* each = home.first; each != nullptr && most > 0; each = each->next) {
    if (each->word == word) {
      each->word = nullptr;
      each->woken.signal();
      --most;
    }
  }
  pthread_mutex_unlock(&home.mutex);
}

// A forked child has none of the threads that slept in a bucket or held its mutex.
[[gnu::constructor]] void clear_buckets_after_fork() {
  pthread_atfork(nullptr, nullptr, [] { std::construct_at(&buckets); });
}

}  // namespace

void sleep_on(const std::atomic<std::uint32_t>& word, std::uint32_t expected,
              detail::deadline limit) noexcept {
  bucket& home = bucket_of(&word);
  pthread_mutex_lock(&home.mutex);
  if (word.load(std::memory_order_relaxed) == expected) {
    sleeper self{&word, home.first};
    home.first = &self;
    self.woken.wait(home.mutex, limit);
    sleeper** link = &home.first;
    while (*link != &self) {
      link = &(*link)->next;
    }
    *link = self.next;
  }
  pthread_mutex_unlock(&home.mutex);
}

void wake_one_on(const std::atomic<std::uint32_t>* word) noexcept { wake(word, 1); }

void wake_all_on(const std::atomic<std::uint32_t>* word) noexcept { wake(word, SIZE_MAX); }

}  // namespace skua::platform

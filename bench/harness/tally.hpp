// Counts finished tasks without a shared counter, which would be what gets timed.
// The tasks of a round are numbered from 1, and each adds its number to its own thread's sum. So a
// lost task and a repeated one do not cancel out.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace bench {

// Two cache lines, because x86 processors fetch them in pairs.
inline constexpr std::size_t separate_cache_lines = 128;

// Fails the run unless the two are equal.
void check_equal(std::string_view what, std::uint64_t found, std::uint64_t expected);

constexpr std::uint64_t sum_up_to(std::uint64_t last) { return last * (last + 1) / 2; }

// Sees the tasks that finish after its construction.
class tally {
 public:
  // Any thread may call this.
  static void add(std::uint64_t number) {
    auto& sum = own_sum != nullptr ? *own_sum : claim_sum();
    sum.store(sum.load(std::memory_order_relaxed) + number, std::memory_order_release);
  }

  bool reached(std::uint64_t tasks) const { return total() - start_ >= sum_up_to(tasks); }

  // For pools with no wait of their own. Sleeps between looks, to leave the cores to the pool.
  void sleep_until_reached(std::uint64_t tasks) const;

  // Fails the run unless each of the tasks ran once.
  void check(std::uint64_t tasks) const {
    check_equal("sum of the finished tasks' numbers", total() - start_, sum_up_to(tasks));
  }

 private:
  static std::atomic<std::uint64_t>& claim_sum();
  static std::uint64_t total();

  static inline constinit thread_local std::atomic<std::uint64_t>* own_sum = nullptr;
  std::uint64_t start_ = total();
};

// The smallest task: 24 bytes of captures, all of which count towards the checked sum.
class tiny_task {
 public:
  explicit tiny_task(std::uint64_t number) : first_(number), second_(number), third_(number) {}

  void operator()() const { tally::add(first_ + second_ - third_); }

 private:
  std::uint64_t first_;
  std::uint64_t second_;
  std::uint64_t third_;
};

}  // namespace bench

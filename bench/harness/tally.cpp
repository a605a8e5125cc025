#include "harness/tally.hpp"

#include <chrono>
#include <deque>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>

namespace bench {
namespace {

// Under 1% of a round of the pools that are waited for in this way.
constexpr std::chrono::microseconds time_between_looks{100};

struct alignas(separate_cache_lines) thread_sum {
  std::atomic<std::uint64_t> value{0};
};

std::mutex sums_mutex;
std::deque<thread_sum> sums;

}  // namespace

void check_equal(std::string_view what, std::uint64_t found, std::uint64_t expected) {
  if (found != expected) {
    throw std::runtime_error("wrong result: the " + std::string(what) + " is " +
                             std::to_string(found) + ", not " + std::to_string(expected));
  }
}

void tally::sleep_until_reached(std::uint64_t tasks) const {
  while (!reached(tasks)) {
    std::this_thread::sleep_for(time_between_looks);
  }
}

std::atomic<std::uint64_t>& tally::claim_sum() {
  std::scoped_lock lock(sums_mutex);
  own_sum = &sums.emplace_back().value;
  return *own_sum;
}

std::uint64_t tally::total() {
  std::scoped_lock lock(sums_mutex);
  std::uint64_t result = 0;
  for (const auto& sum : sums) {
    result += sum.value.load(std::memory_order_acquire);  // Pairs with the store in add.
  }
  return result;
}

}  // namespace bench

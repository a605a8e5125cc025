#pragma once

// The fixture that runs a test at 1, 2, 8 and 64 workers.

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <skua/skua.hpp>
#include <string>
#include <utility>
#include <vector>

#include "support/sync.hpp"
#include "support/tasks.hpp"

namespace skua::test {

using namespace std::chrono_literals;
using messages = std::vector<std::string>;

/// Each test makes its own pool, after the state that its tasks use, so that the pool ends first.
/// A test fails if on_error got an exception that the test did not take.
class sized_pool : public testing::TestWithParam<std::size_t> {
 protected:
  static std::size_t workers() { return GetParam(); }

  /// `base`, with this run's size and the fixture's error handler.
  pool_options options(pool_options base = {}) {
    base.threads = workers();
    base.on_error = [this](const std::exception_ptr& error) {
      const std::scoped_lock lock(mutex_);
      errors_.push_back(message_of(error));
    };
    return base;
  }

  /// What on_error has got since the last call, sorted.
  messages take_errors() {
    const std::scoped_lock lock(mutex_);
    std::ranges::sort(errors_);
    return std::exchange(errors_, {});
  }

  void TearDown() override { EXPECT_EQ(take_errors(), messages{}); }

 private:
  static std::string message_of(const std::exception_ptr& error) {
    try {
      std::rethrow_exception(error);
    } catch (const std::exception& known) {
      return known.what();
    } catch (...) {
      return "not a std::exception";
    }
  }

  std::mutex mutex_;
  messages errors_;
};

inline void execute_copies(thread_pool& pool, std::size_t count,
                           const std::function<void()>& task) {
  for (std::size_t copy = 0; copy < count; ++copy) {
    pool.execute(task);
  }
}

/// Runs `body` as a task and waits for it.
inline void run_inside(thread_pool& pool, const std::function<void()>& body) {
  pool.submit(body).get();
}

/// Runs `count` tasks that each call `body` once all have started, which takes `count` threads.
inline void run_together(thread_pool& pool, std::size_t count,
                         const std::function<void()>& body = nothing) {
  latch started(count);
  execute_copies(pool, count, [&] {
    started.arrive_and_wait();
    body();
  });
  pool.wait_idle();
}

/// Holds every worker inside a task, unseen by the pool, until released or destroyed.
class occupation {
 public:
  explicit occupation(thread_pool& pool) {
    // One at a time, so that the smallest capacity is enough.
    for (std::size_t worker = 0; worker < pool.size(); ++worker) {
      latch started;
      pool.execute([&started, released = released_] {
        started.count_down();
        released->wait();
      });
      started.wait();
    }
  }
  occupation(const occupation&) = delete;
  occupation(occupation&&) = delete;
  occupation& operator=(const occupation&) = delete;
  occupation& operator=(occupation&&) = delete;
  ~occupation() { release(); }

  void release() { released_->count_down(); }

 private:
  std::shared_ptr<latch> released_ = std::make_shared<latch>();
};

}  // namespace skua::test

/// Runs the TEST_Ps of a fixture derived from sized_pool.
#define SKUA_AT_EVERY_SIZE(suite)                                        \
  INSTANTIATE_TEST_SUITE_P(workers, suite, testing::Values(1, 2, 8, 64), \
                           testing::PrintToStringParamName())

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared.
/// Declares a suite whose TEST_Ps use sized_pool as it is.
#define SKUA_SIZED_SUITE(suite)                   \
  class suite : public skua::test::sized_pool {}; \
  SKUA_AT_EVERY_SIZE(suite)
// NOLINTEND(bugprone-macro-parentheses)

#pragma once

// Tasks and checks that many tests need. Sharing their types also saves template instantiations.

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <skua/skua.hpp>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>

#include "support/sync.hpp"

namespace skua::test {

using counter = std::atomic<std::size_t>;

struct task_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct throws_on_copy {
  throws_on_copy() = default;
  throws_on_copy(const throws_on_copy& /*other*/) { throw task_error("copy"); }
  throws_on_copy(throws_on_copy&&) = default;
  throws_on_copy& operator=(const throws_on_copy&) = delete;
  throws_on_copy& operator=(throws_on_copy&&) = delete;
  ~throws_on_copy() = default;

  void operator()() const { ADD_FAILURE() << "a task that was never accepted ran"; }
};

inline void nothing() {}

inline auto returning(int value) {
  return [value] { return value; };
}

inline auto throwing(const char* message) {
  return [message]() -> int { throw task_error(message); };
}

inline auto incrementing(counter& count) {
  return [&count] { ++count; };
}

inline auto opening(latch& gate) {
  return [&gate] { gate.count_down(); };
}

inline auto waiting_for(latch& gate) {
  return [&gate] { gate.wait(); };
}

inline auto meeting_at(latch& gate) {
  return [&gate] { gate.arrive_and_wait(); };
}

inline auto running_until_stopped(latch& started) {
  return [&started](const std::stop_token& token) {
#ifdef SKUA_TEST_WINDOWS
    // With MinGW, the destructor of a std::stop_callback that is running can sleep for ever.
    started.count_down();
    EXPECT_TRUE(eventually([&] { return token.stop_requested(); }));
#else
    latch stopped;
    const std::stop_callback on_stop(token, opening(stopped));
    started.count_down();
    stopped.wait();
#endif
    return 1;
  };
}

/// A task whose capture counts its own destruction, late enough to expose a waiter woken early.
inline auto with_slow_destructor(counter& destroyed) {
  const auto destroy = [](counter* count) {
    std::this_thread::sleep_for(moment / 5);
    ++*count;
  };
  return [capture = std::unique_ptr<counter, decltype(destroy)>(&destroyed, destroy)] {};
}

/// Forks at every level; gives the number of leaves, 2 to the power `depth`.
inline int fork_tree(thread_pool& pool, int depth) {
  if (depth == 0) {
    return 1;
  }
  const auto half = [&pool, depth] { return fork_tree(pool, depth - 1); };
  const auto [left, right] = fork_join(pool, half, half);
  return left + right;
}

/// Executes two children at every level, and counts the leaves.
inline void execute_tree(thread_pool& pool, int depth, counter& leaves) {
  if (depth == 0) {
    ++leaves;
    return;
  }
  const auto half = [&pool, depth, &leaves] { execute_tree(pool, depth - 1, leaves); };
  pool.execute(half);
  pool.execute(half);
}

/// Keeps one worker supplied with its own work until `done` opens.
inline void resubmit_until(thread_pool& pool, latch& done, std::chrono::milliseconds length = {}) {
  pool.execute([&pool, &done, length] {
    std::this_thread::sleep_for(length);
    if (!done.is_open()) {
      resubmit_until(pool, done, length);
    }
  });
}

/// Succeeds if `call` throws an Error whose message contains `text`.
template <class Error>
testing::AssertionResult throws(const std::function<void()>& call, std::string_view text = "") {
  try {
    call();
  } catch (const Error& error) {
    // NOLINTNEXTLINE(readability-container-contains): also built as C++20
    return testing::AssertionResult(std::string_view(error.what()).find(text) != std::string::npos)
           << "the message is: " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

/// Succeeds if reading `result` throws an Error whose message contains `text`.
template <class Error, class Future>
testing::AssertionResult fails_with(Future&& result, std::string_view text = "") {
  return throws<Error>([&result] { static_cast<void>(std::forward<Future>(result).get()); }, text);
}

inline testing::AssertionResult is_refused_naming(std::string_view field,
                                                  const pool_options& options) {
  return throws<std::invalid_argument>([&] { const thread_pool pool(options); }, field);
}

/// Why `submission` was refused, if it was.
inline std::optional<rejection> rejection_of(const std::function<void()>& submission) {
  try {
    submission();
  } catch (const rejected_error& error) {
    return error.reason();
  }
  return std::nullopt;
}

}  // namespace skua::test

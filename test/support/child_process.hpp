#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <functional>

namespace skua::test {

/// Calls exit, destructors of statics included, whatever other threads are doing.
[[noreturn]] inline void exit_process(int status) {
  std::exit(status);  // NOLINT(concurrency-mt-unsafe): that this is safe is under test.
}

/// Runs `body` in a forked child, and gives its exit status: what `body` passed to exit, or else 1
/// if an expectation failed and 0 if none did. A child that crashes or hangs gives minus the
/// signal.
inline int exit_status_of(const std::function<void()>& body) {
  constexpr unsigned time_limit_in_seconds = 30;
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(time_limit_in_seconds);
    body();
    exit_process(testing::Test::HasFailure() ? 1 : 0);
  }
  int status = 0;
  EXPECT_EQ(waitpid(child, &status, 0), child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

}  // namespace skua::test

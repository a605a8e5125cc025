#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <skua/mutex.hpp>
#include <string>
#include <thread>

#include "profile/profiling.hpp"
#include "support/sync.hpp"

namespace skua::test {
namespace {

using namespace std::chrono_literals;

constinit mutex constant_mutex("constant");

TEST_F(profiling, leaves_a_mutex_lockable_across_its_start_and_stop) {
  mutex other;
  const auto is_free = [] {
    bool taken = false;
    std::jthread([&] {
      taken = std::unique_lock(constant_mutex, std::try_to_lock).owns_lock();
    }).join();
    return taken;
  };
  constant_mutex.lock();
  profiler recorder(path);
  EXPECT_FALSE(is_free());
  constant_mutex.unlock();
  {
    const std::scoped_lock both(constant_mutex, other);
    recorder.stop();
    EXPECT_FALSE(is_free());
  }
  EXPECT_TRUE(is_free());
}

TEST_F(profiling, knows_an_unnamed_mutex_and_a_direct_caller_by_their_lines) {
  profiler recorder(path);
  mutex unnamed;
  const std::string made_at = line_above();
  unnamed.lock();
  const std::string locked_at = line_above();
  std::this_thread::sleep_for(2ms);
  unnamed.unlock();
  recorder.stop();
  const json seen = recorded_mutex(made_at);
  EXPECT_EQ(seen.at("name"), nullptr);
  EXPECT_EQ(seen.at("locks"), 1);
  EXPECT_EQ(seen.at("wait").at("count"), 0);
  EXPECT_GE(find_by(seen.at("sites"), "site", locked_at).at("held_ns"), 2 * one_ms);
}

// Only /proc shows that a thread has gone to sleep.
#ifdef __linux__
bool is_asleep(pid_t thread) {
  std::string status;
  std::getline(std::ifstream("/proc/self/task/" + std::to_string(thread) + "/stat"), status);
  // NOLINTNEXTLINE(readability-container-contains): also built as C++20
  return status.find(") S ") != std::string::npos;
}

TEST_F(profiling, names_the_tasks_that_hold_a_mutex_and_that_wait_for_it) {
  mutex cache("cache");
  const json pool = record({.threads = 2}, [&](thread_pool& subject) {
    latch held;
    std::atomic<pid_t> waiter{0};
    const auto hold = [&] {
      const std::scoped_lock lock(cache);
      held.count_down();
      EXPECT_TRUE(eventually([&] { return waiter != 0 && is_asleep(waiter); }));
    };
    const auto wait = [&] {
      held.wait();
      waiter = gettid();
      const std::scoped_lock lock(cache);
    };
    subject.execute(hold, {.name = "holder"});
    subject.execute(wait, {.name = "waiter"});
    subject.wait_idle();
  });
  const json seen = recorded_mutex("cache");
  const json waited = seen.at("wait").at("total_ns");
  EXPECT_EQ(seen.at("wait").at("count"), 1);
  EXPECT_EQ(seen.at("worker_wait_ns"), waited);
  EXPECT_EQ(find_by(seen.at("sites"), "site", "waiter").at("wait_ns"), waited);
  EXPECT_EQ(find_by(seen.at("sites"), "site", "holder").at("waits"), 0);
  EXPECT_GT(find_by(seen.at("sites"), "site", "holder").at("held_ns"), 0);
  EXPECT_EQ(find_by(pool.at("sites"), "site", "waiter").at("lock_wait_ns"), waited);
}
#endif

TEST_F(profiling, counts_each_wait_for_a_mutex_once_though_the_tasks_are_sampled) {
  mutex hot("hot");
  const json pool = record({.threads = 4}, [&](thread_pool& subject) {
    const auto hold = [&] {
      const std::scoped_lock lock(hot);
      spin_for(2us);
    };
    for (int count = 0; count < 20'000; ++count) {
      subject.execute(hold, {.name = "hold"});
    }
    subject.wait_idle();
  });
  const json seen = recorded_mutex("hot");
  EXPECT_EQ(sum_over(seen.at("sites"), "wait_ns"), seen.at("wait").at("total_ns"));
  EXPECT_LE(pool.at("sites").at(0).at("lock_wait_ns"), seen.at("wait").at("total_ns"));
  EXPECT_NEAR(seen.at("locks"), 20'000, 200);
}

}  // namespace
}  // namespace skua::test

// SKUA_PROFILE is read once in a process, so each test records in a child, and the tests' own
// process makes no pool.

#include <gtest/gtest.h>
#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <skua/profiler.hpp>
#include <skua/skua.hpp>
#include <string>

#include "profile/reading.hpp"
#include "support/child_process.hpp"
#include "support/sanitizers.hpp"
#include "support/sync.hpp"

#ifdef __linux__
namespace {
bool is_setuid = false;
}  // namespace

// What the C library does in a setuid program, which only root could make for the test.
extern "C" char* secure_getenv(const char* name) noexcept {
  return is_setuid ? nullptr : std::getenv(name);  // NOLINT(concurrency-mt-unsafe): as the original
}
#endif

namespace skua::test {
namespace {

class profile_variable : public with_folder {
 protected:
  int run(const std::function<void()>& program) {
    return exit_status_of([&] {
      setenv("SKUA_PROFILE", path.c_str(), 1);  // NOLINT(concurrency-mt-unsafe): one thread
      program();
    });
  }

  static void run_task(thread_pool& pool, const std::string& name) {
    pool.submit([] {}, {.name = name}).get();
  }

  static void run_pool(const std::string& task_name) {
    thread_pool pool(1);
    run_task(pool, task_name);
  }

  static std::string task_in(const std::string& file) {
    const json pools = read_summary(file).at("pools");
    return pools.empty() || pools.at(0).at("sites").empty() ? json("")
                                                            : pools.at(0).at("sites").at(0)["site"];
  }

  // The recording of a process that found the path taken.
  [[nodiscard]] std::string task_in_other_file() const {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path() != path) {
        const json process = read_summary(entry.path()).at("pid");
        EXPECT_EQ(entry.path().filename(), "run." + process.dump() + ".json");
        return task_in(entry.path());
      }
    }
    return "";
  }
};

TEST_F(profile_variable, records_each_pool_over_an_older_file) {
  std::ofstream(path) << "older";
  std::filesystem::last_write_time(
      path, std::filesystem::file_time_type::clock::now() - std::chrono::hours(24));
  EXPECT_EQ(run([] {
              run_pool("first");
              run_pool("second");
            }),
            0);
  const json summary = read_summary(path);
  EXPECT_EQ(summary.at("complete"), true);
  EXPECT_EQ(summary.at("pools").at(1).at("sites").at(0).at("site"), "second");
  EXPECT_EQ(task_in(path), "first");
  EXPECT_EQ(task_in_other_file(), "");
}

TEST_F(profile_variable, writes_nothing_without_a_pool) {
  EXPECT_EQ(run([] {}), 0);
  EXPECT_TRUE(std::filesystem::is_empty(folder));
}

#ifdef __linux__
TEST_F(profile_variable, is_ignored_in_a_setuid_program) {
  EXPECT_EQ(run([] {
              is_setuid = true;
              run_pool("privileged");
            }),
            0);
  EXPECT_TRUE(std::filesystem::is_empty(folder));
}
#endif

TEST_F(profile_variable, records_a_static_pool) {
  EXPECT_EQ(run([] {
              static thread_pool pool(1);
              run_task(pool, "static");
            }),
            0);
  EXPECT_EQ(task_in(path), "static");
}

TEST_F(profile_variable, records_a_pool_that_is_never_destroyed_up_to_an_exit_from_its_task) {
  EXPECT_EQ(run([] {
              thread_pool pool(1);
              pool.execute([] { exit_process(3); }, {.name = "exits"});
              latch().wait();
            }),
            3);
  EXPECT_EQ(task_in(path), "exits");
  EXPECT_EQ(read_summary(path).at("complete"), true);
}

TEST_F(profile_variable, has_written_a_pool_by_the_end_of_its_destructor) {
  EXPECT_EQ(run([] {
              run_pool("ended");
              raise(SIGKILL);
            }),
            -SIGKILL);
  EXPECT_EQ(task_in(path), "ended");
}

TEST_F(profile_variable, leaves_a_recording_when_interrupted) {
  EXPECT_EQ(run([&] {
              thread_pool pool(1);
              run_task(pool, "served");
              EXPECT_TRUE(eventually([&] { return task_in(path) == "served"; }));
              std::signal(SIGINT, SIG_DFL);  // a shell's background job starts with it ignored
              raise(SIGINT);
            }),
            -SIGINT);
  EXPECT_EQ(task_in(path), "served");
  EXPECT_EQ(read_summary(path).at("complete"), false);
}

TEST_F(profile_variable, lets_the_program_wait_for_its_own_signals) {
  EXPECT_EQ(run([] {
              const thread_pool threadless({.threads = 1, .min_threads = 0});
              sigset_t wanted;
              sigemptyset(&wanted);
              sigaddset(&wanted, SIGTERM);
              pthread_sigmask(SIG_BLOCK, &wanted, nullptr);
              kill(getpid(), SIGTERM);
              std::this_thread::sleep_for(moment);
              int taken = 0;
              EXPECT_EQ(sigwait(&wanted, &taken), 0);
            }),
            0);
}

TEST_F(profile_variable, survives_a_change_of_directory) {
  EXPECT_EQ(exit_status_of([&] {
              std::filesystem::current_path(folder);
              setenv("SKUA_PROFILE", "run.json", 1);  // NOLINT(concurrency-mt-unsafe): one thread
              thread_pool pool(1);
              std::filesystem::create_directory("inner");
              std::filesystem::current_path("inner");
              run_task(pool, "moved");
            }),
            0);
  EXPECT_EQ(task_in(path), "moved");
}

TEST_F(profile_variable, gives_one_message_for_a_bad_path_and_runs_on) {
  std::filesystem::create_directory(path);
  EXPECT_EQ(run([] {
              testing::internal::CaptureStderr();
              run_pool("first");
              run_pool("second");
              EXPECT_EQ(std::ranges::count(testing::internal::GetCapturedStderr(), '\n'), 1);
            }),
            0);
}

TEST_F(profile_variable, keeps_the_recording_of_a_process_that_ended_in_this_ones_lifetime) {
  EXPECT_EQ(run([] { run_pool("first"); }), 0);
  EXPECT_EQ(run([] { run_pool("second"); }), 0);
  EXPECT_EQ(task_in(path), "first");
  EXPECT_EQ(task_in_other_file(), "second");
}

TEST_F(profile_variable, keeps_its_file_from_a_profiler_with_the_same_path) {
  EXPECT_EQ(run([&] {
              run_pool("shared");
              EXPECT_TRUE(profiler(path).stop());
            }),
            0);
  EXPECT_EQ(task_in(path), "shared");
  EXPECT_EQ(task_in_other_file(), "shared");
}

// The sanitizers' runtimes cannot start a thread in the child of a process that has several.
#ifndef SKUA_TEST_SANITIZED
TEST_F(profile_variable, gives_a_forked_child_a_file_of_its_own) {
  EXPECT_EQ(run([&] {
              run_pool("parent");
              EXPECT_EQ(exit_status_of([] {}), 0);
              EXPECT_EQ(exit_status_of([] { run_pool("child"); }), 0);
              EXPECT_EQ(read_summary(path).at("pid"), getpid());
              EXPECT_EQ(read_summary(path).at("complete"), false);
            }),
            0);
  EXPECT_EQ(task_in(path), "parent");
  EXPECT_EQ(task_in_other_file(), "child");
}
#endif

}  // namespace
}  // namespace skua::test

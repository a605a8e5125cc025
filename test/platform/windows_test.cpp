// What test/process checks on Linux and what only Windows has. A death test runs in a new process.

#ifdef SKUA_TEST_WINDOWS

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <skua/skua.hpp>

#include "profile/reading.hpp"
#include "support/system.hpp"
#include "support/tasks.hpp"

namespace skua::test {
namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): that exit is safe is under test.
[[noreturn]] void exit_from_a_task_of_a_static_pool() {
  static thread_pool pool(2);
  pool.execute([] { std::exit(7); });
  latch().wait();
  std::abort();
}

[[noreturn]] void exit_before_a_static_pool_is_idle() {
  static thread_pool pool(2);
  pool.execute([] {
    std::this_thread::sleep_for(4 * moment);
    std::fputs("finished", stderr);
  });
  std::exit(0);
}

[[noreturn]] void record_by_environment(const std::filesystem::path& path) {
  _wputenv((L"SKUA_PROFILE=" + path.native()).c_str());
  thread_pool(1).execute(nothing);
  std::exit(0);
}
// NOLINTEND(concurrency-mt-unsafe)

TEST(windows_process, may_exit_from_a_task) {
  EXPECT_EXIT(exit_from_a_task_of_a_static_pool(), testing::ExitedWithCode(7), "");
}

TEST(windows_process, finishes_a_static_pools_tasks_at_exit) {
  EXPECT_EXIT(exit_before_a_static_pool_is_idle(), testing::ExitedWithCode(0), "finished");
}

TEST(windows_process, records_to_a_path_that_the_code_page_cannot_spell) {
  const auto path = std::filesystem::current_path() / L"\u6D77\u9CE5.json";
  std::filesystem::remove(path);
  EXPECT_EXIT(record_by_environment(path), testing::ExitedWithCode(0), "");
  const json summary = json::parse(std::ifstream(path)).at("skua");
  std::filesystem::remove(path);
  EXPECT_EQ(summary.at("complete"), true);
  EXPECT_EQ(summary.at("program"), "skua-test");
  EXPECT_EQ(summary.at("cgroup"), nullptr);
  EXPECT_EQ(summary.at("pools").at(0).at("workers").at(0).at("waiting_for_cpu_ns"), nullptr);
}

TEST(windows_threads, have_whole_names_in_any_script) {
  const std::string name = "\xE6\xB5\xB7\xE9\xB3\xA5-longer-than-linux-allows";
  EXPECT_EQ(thread_pool({.threads = 1, .name = name}).submit(this_thread_name).get(), name + "-0");
}

}  // namespace
}  // namespace skua::test

#endif

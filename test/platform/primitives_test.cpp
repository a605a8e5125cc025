// What the rest of the library needs of each system's code.

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <skua/detail/constant_mutex.hpp>
#include <vector>

#include "platform/accounting.hpp"
#include "platform/claimed_file.hpp"
#include "platform/futex.hpp"
#include "platform/pages.hpp"
#include "platform/semaphore.hpp"
#include "platform/thread.hpp"
#include "profile/reading.hpp"
#include "support/sync.hpp"

namespace skua::test {
namespace {

using wait_word = std::atomic<std::uint32_t>;

TEST(address_wait, returns_at_once_if_the_word_differs_or_the_deadline_has_passed) {
  const wait_word word{1};
  const auto limit = detail::deadline_after(std::chrono::minutes(1));
  platform::sleep_on(word, 0, limit);
  platform::sleep_on(word, 1, detail::clock::now() - moment);
  EXPECT_LT(detail::clock::now(), limit);
}

// More words than the portable path has buckets, so that some share one.
TEST(address_wait, wakes_every_sleeper_of_each_word) {
  std::vector<wait_word> words(260);
  std::atomic<std::size_t> woken{0};
  const auto sleepers = start_threads(words.size() + 8, [&](std::size_t index) {
    const wait_word& word = words[index % words.size()];
    while (word == 0) {
      platform::sleep_on(word, 0, index % 2 == 0 ? detail::never : detail::deadline_after(never));
    }
    ++woken;
  });
  for (wait_word& word : words) {
    word = 1;
    platform::wake_all_on(&word);
  }
  EXPECT_TRUE(eventually([&] { return woken == sleepers.size(); }));
}

TEST(binary_semaphore, never_gives_up_before_its_deadline) {
  platform::semaphore unreleased;
  for (const int microseconds : {1, 300, 1001, 20'000}) {
    const auto limit = detail::deadline_after(std::chrono::microseconds(microseconds));
    unreleased.acquire_until(limit);
    EXPECT_GE(detail::clock::now(), limit);
  }
}

TEST(binary_semaphore, loses_no_release_in_a_long_exchange) {
  std::array<platform::semaphore, 2> turns;
  std::size_t steps = 0;
  turns[0].release();
  run_on_threads(2, [&](std::size_t side) {
    for (int round = 0; round < 2000; ++round) {
      turns.at(side).acquire_until(detail::never);
      EXPECT_EQ(steps++ % 2, side);
      turns.at(1 - side).release();
    }
  });
}

TEST(one_word_mutex, admits_one_thread_at_a_time_and_forgets_no_waiter) {
  detail::word_mutex guard;
  std::size_t entries = 0;
  run_on_threads(8, [&](std::size_t) {
    for (int round = 0; round < 200; ++round) {
      const std::scoped_lock lock(guard);
      const std::size_t before = entries;
      std::this_thread::yield();
      EXPECT_FALSE(guard.try_lock());
      entries = before + 1;
    }
  });
  EXPECT_EQ(entries, 1600U);
}

TEST(mapped_pages, are_aligned_to_their_size_and_writable_throughout) {
  for (const std::size_t size : {std::size_t{1} << 16, std::size_t{1} << 21}) {
    void* memory = platform::map_aligned_pages(size);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % size, 0U);
    std::memset(memory, 1, size);
    platform::unmap_pages(memory, size);
  }
}

TEST(mapped_pages, throw_bad_alloc_when_the_system_refuses) {
  EXPECT_THROW(platform::map_pages(SIZE_MAX / 2), std::bad_alloc);
}

constinit thread_local int* hook_runs = nullptr;
constinit thread_local platform::exit_hook counting_hook{[]() noexcept {
  if (++*hook_runs == 1) {
    counting_hook.arm();
  }
}};

TEST(thread_exit, runs_a_hook_while_thread_locals_exist_and_again_if_it_is_armed_again) {
  int runs = 0;
  const auto arm = [&] {
    hook_runs = &runs;
    counting_hook.arm();
    counting_hook.arm();
  };
  std::thread(arm).join();
  EXPECT_EQ(std::exchange(runs, 0), 2);
  platform::thread("hooked", "0", 0, arm).join();
  EXPECT_EQ(runs, 2);
}

TEST(thread_accounts, advance_with_work_and_know_each_thread_by_its_own_id) {
  const std::uint64_t before = platform::own_usage().on_cpu;
  EXPECT_TRUE(eventually([&] {
    spin_for(moment);
    return platform::own_usage().on_cpu > before;
  }));
  EXPECT_GT(platform::process_cpu_time(), before);
  const std::uint32_t own = platform::thread_id();
  std::thread([&] { EXPECT_NE(platform::thread_id(), own); }).join();
  EXPECT_EQ(platform::thread_id(), own);
}

#ifndef SKUA_TEST_LINUX
TEST(thread_accounts, leave_unknown_what_only_linux_gives) {
  EXPECT_EQ(platform::own_usage().waiting_for_cpu, std::nullopt);
  EXPECT_EQ(platform::own_usage().sleeps, std::nullopt);
}
#endif

class file_claim : public with_folder {};

TEST_F(file_claim, has_one_holder_across_replacements_until_it_lets_go) {
  const auto first = platform::claimed_file::claim(path);
  ASSERT_NE(first, nullptr);
  for (const int version : {1, 2}) {
    EXPECT_EQ(platform::claimed_file::claim(folder / "." / "run.json"), nullptr);
    first->replace(std::to_string(version));
    EXPECT_EQ(read_recording(path), version);
  }
  first->let_go();
  EXPECT_NE(platform::claimed_file::claim(path), nullptr);
  EXPECT_EQ(read_recording(path), 2);
}

}  // namespace
}  // namespace skua::test

// The deque alone, on the machine's own atomics and fences.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <new>
#include <numeric>
#include <random>
#include <skua/detail/work_deque.hpp>
#include <span>
#include <thread>
#include <vector>

#include "support/sync.hpp"

namespace skua::test {
namespace {

class lone_deque : public testing::Test {
 protected:
  using numbers = std::vector<int>;

  struct count_calls {
    int* calls;
    void operator()() const { ++*calls; }
  };

  // NOLINTNEXTLINE(modernize-use-ranges): GCC 12 builds this too
  lone_deque() { std::iota(items_.begin(), items_.end(), 0); }

  void push(std::size_t count) {
    for (; count > 0; --count) {
      deque_.push(&items_.at(pushed_++));
    }
  }

  numbers steal(std::size_t most) {
    std::vector<int*> loot(most);
    loot.resize(deque_.steal(loot).count);
    numbers values(loot.size());
    std::ranges::transform(loot, values.begin(), [](const int* item) { return *item; });
    return values;
  }

  numbers pop_all() {
    numbers values;
    while (const int* item = deque_.pop()) {
      values.push_back(*item);
    }
    return values;
  }

  std::array<int, 100> items_{};
  std::size_t pushed_ = 0;
  int announcements_ = 0;
  detail::work_deque<int, count_calls, detail::native_sync, 4> deque_{{&announcements_}};
};

TEST_F(lone_deque, gives_nothing_while_empty) {
  int* loot = nullptr;
  deque_.raid();
  EXPECT_EQ(deque_.steal({&loot, 1}).status, detail::steal_status::empty);
  EXPECT_EQ(deque_.pop(), nullptr);
  EXPECT_EQ(deque_.pop_oldest(), nullptr);
  EXPECT_TRUE(deque_.empty());
  EXPECT_EQ(announcements_, 0);
}

TEST_F(lone_deque, pops_the_newest_first_across_growth) {
  push(items_.size());
  EXPECT_EQ(deque_.size(), items_.size());
  EXPECT_EQ(pop_all(), numbers(items_.rbegin(), items_.rend()));
}

TEST_F(lone_deque, pop_oldest_reaches_private_items_in_order) {
  push(5);
  for (int& item : std::span(items_).first(5)) {
    EXPECT_EQ(deque_.pop_oldest(), &item);
  }
  EXPECT_TRUE(deque_.empty());
}

TEST_F(lone_deque, announces_only_the_push_that_shares) {
  push(10);
  EXPECT_EQ(announcements_, 1);
}

TEST_F(lone_deque, a_raid_frees_what_a_stalled_owner_kept_private) {
  push(9);
  EXPECT_EQ(steal(9), numbers{0});
  EXPECT_EQ(steal(9), numbers{});
  const int before = announcements_;
  deque_.raid();
  EXPECT_EQ(announcements_, before + 1);
  EXPECT_EQ(steal(9), (numbers{1, 2, 3, 4}));
  EXPECT_EQ(steal(1), numbers{5});
  EXPECT_EQ(pop_all(), (numbers{8, 7, 6}));
}

TEST_F(lone_deque, the_owner_learns_that_its_newest_item_was_stolen) {
  push(1);
  EXPECT_EQ(steal(1), numbers{0});
  EXPECT_FALSE(deque_.drop_newest());
  push(1);
  EXPECT_TRUE(deque_.drop_newest());
  EXPECT_TRUE(deque_.empty());
}

TEST_F(lone_deque, a_theft_that_is_called_off_takes_nothing) {
  push(1);
  int* loot = nullptr;
  EXPECT_EQ(deque_.steal({&loot, 1}, [] { return false; }).status, detail::steal_status::empty);
  EXPECT_EQ(pop_all(), numbers{0});
}

TEST_F(lone_deque, a_thief_loses_the_race_even_if_the_deque_looks_the_same_again) {
  push(1);
  const auto replace_the_item = [&] {
    deque_.pop();
    push(1);
    return true;
  };
  int* loot = nullptr;
  EXPECT_EQ(deque_.steal({&loot, 1}, replace_the_item).status, detail::steal_status::lost_race);
  EXPECT_EQ(pop_all(), numbers{1});
}

TEST_F(lone_deque, reuses_its_slots_while_it_stays_short) {
  for (const int& item : items_) {
    push(1);
    EXPECT_EQ(steal(1), numbers{item});
  }
  EXPECT_EQ(deque_.capacity(), 4U);
}

TEST_F(lone_deque, is_unchanged_when_it_cannot_grow) {
  push(3);
  EXPECT_THROW(deque_.reserve(std::size_t{1} << 31), std::bad_alloc);
  EXPECT_EQ(pop_all(), (numbers{2, 1, 0}));
}

TEST_F(lone_deque, starts_small_again_after_releasing_its_memory) {
  push(50);
  pop_all();
  deque_.release_memory();
  push(2);
  EXPECT_EQ(deque_.capacity(), 4U);
  EXPECT_EQ(pop_all(), (numbers{51, 50}));
}

// An item is a count that is not atomic, so ThreadSanitizer checks each hand-over too.
class contended_deque : public testing::Test {
 protected:
  void take(int* item) {
    if (item != nullptr) {
      ++*item;
      taken_.fetch_add(1, std::memory_order_relaxed);
    }
  }

  void steal_to_the_end(std::size_t batch) {
    std::vector<int*> loot(batch);
    while (taken_.load(std::memory_order_relaxed) < items_.size()) {
      const std::size_t count = deque_.steal(loot).count;
      for (int* item : std::span(loot).first(count)) {
        take(item);
      }
      if (count == 0) {
        deque_.raid();
        std::this_thread::yield();
      }
    }
  }

  // Leaves items behind, which only a raid can reach.
  void push_and_pop() {
    std::minstd_rand random(1);
    for (int& item : items_) {
      item = 1;
      deque_.push(&item);
      while (&item != &items_.back() && random() % 2 == 0) {
        take(random() % 8 == 0 ? deque_.pop_oldest() : deque_.pop());
      }
    }
  }

  std::vector<int> items_ = std::vector<int>(200'000);
  std::atomic<std::size_t> taken_{0};
  detail::work_deque<int, void (*)(), detail::native_sync, 2> deque_{[] {}};
};

TEST_F(contended_deque, each_item_is_taken_exactly_once) {
  latch start(4);
  run_on_threads(4, [&](std::size_t thread) {
    start.arrive_and_wait();
    if (thread == 0) {
      push_and_pop();
    } else {
      steal_to_the_end(thread * thread);
    }
  });
  EXPECT_EQ(std::ranges::count(items_, 2), std::ssize(items_));
  EXPECT_TRUE(deque_.empty());
}

}  // namespace
}  // namespace skua::test

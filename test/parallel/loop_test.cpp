// Which iterations a loop visits, and per_thread.

#include <deque>
#include <limits>
#include <list>
#include <mutex>
#include <numeric>
#include <random>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(loops);
SKUA_SIZED_SUITE(thread_values);

using chunk_list = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

/// Collects chunks from any thread, as distances from the loop's first index.
class chunk_log {
 public:
  explicit chunk_log(std::uint64_t first) : first_(first) {}

  void add(std::uint64_t begin, std::uint64_t end) {
    const std::scoped_lock lock(mutex_);
    chunks_.emplace_back(begin - first_, end - first_);
  }

  /// Expects that they cover `count` indices exactly, and starts again.
  chunk_list expect_cover(std::uint64_t count) {
    std::ranges::sort(chunks_);
    std::uint64_t next = 0;
    for (const auto& [begin, end] : chunks_) {
      EXPECT_EQ(begin, next);
      EXPECT_LT(begin, end);
      next = end;
    }
    EXPECT_EQ(next, count);
    return std::exchange(chunks_, {});
  }

 private:
  std::uint64_t first_;
  std::mutex mutex_;
  chunk_list chunks_;
};

// Modular arithmetic makes distances right for signed indices too.
template <class Index>
std::uint64_t widened(Index index) {
  return static_cast<std::uint64_t>(index);
}

template <class Index>
void expect_extremes_of(thread_pool& pool) {
  SCOPED_TRACE(typeid(Index).name());
  constexpr Index least = std::numeric_limits<Index>::min();
  constexpr Index most = std::numeric_limits<Index>::max();
  for (const auto& [first, last] : {std::pair<Index, Index>(least, least + 100),
                                    {most - 100, most},
                                    {most, most},
                                    {most, least},
                                    {least, most}}) {
    const std::uint64_t count = first < last ? widened(last) - widened(first) : 0;
    chunk_log log(widened(first));
    if (count < 1'000) {
      parallel_for(pool, first, last, [&](Index i) { log.add(widened(i), widened(i) + 1); });
      log.expect_cover(count);
    }
    const auto note = [&](Index begin, Index end) { log.add(widened(begin), widened(end)); };
    for (const std::uint64_t grain : {std::uint64_t{0}, (count / 3) + 1, UINT64_MAX}) {
      parallel_for_chunks(pool, first, last, note, {.grain = grain});
      log.expect_cover(count);
    }
  }
}

template <class... Indices>
void expect_extremes_of_all(thread_pool& pool) {
  (expect_extremes_of<Indices>(pool), ...);
}

TEST_P(loops, visit_exactly_their_range_at_the_extremes_of_every_integer_type) {
  thread_pool pool(options());
  expect_extremes_of_all<char, signed char, unsigned char, wchar_t, char8_t, char16_t, char32_t,
                         short, unsigned short, int, unsigned, long, unsigned long, long long,
                         unsigned long long>(pool);
}

TEST_P(loops, take_ends_of_different_types) {
  counter runs{0};
  thread_pool pool(options());
  const auto count = [&](auto) { ++runs; };
  parallel_for(pool, std::int8_t{-5}, std::uint8_t{200}, count);
  parallel_for(pool, std::size_t{0}, -1, count);
  EXPECT_TRUE(throws<std::invalid_argument>([&] { parallel_for(pool, -1, 5U, count); }));
  EXPECT_EQ(runs, 205U);
}

TEST_P(loops, cover_random_ranges_in_chunks_of_the_grain_asked_for) {
  std::mt19937_64 random(workers());
  thread_pool pool(options());
  for (int round = 0; round < 200; ++round) {
    const auto first = static_cast<std::int64_t>(random() % 2'000) - 1'000;
    const std::uint64_t count = random() % (std::uint64_t{1} << (random() % 14));
    const std::size_t grain = random() % 2 * (random() % 100);
    SCOPED_TRACE(round);
    chunk_log log(widened(first));
    parallel_for_chunks(
        pool, first, first + static_cast<std::int64_t>(count),
        [&](std::int64_t begin, std::int64_t end) { log.add(widened(begin), widened(end)); },
        {.grain = grain});
    for (const auto& [begin, end] : log.expect_cover(count)) {
      EXPECT_TRUE(grain == 0 || end == std::min(begin + grain, count));
    }
  }
}

TEST_P(loops, stay_exact_when_one_call_site_is_brief_and_slow_by_turns) {
  std::vector<int> visits(64);
  thread_pool pool(options());
  for (int round = 0; round < 2'000; ++round) {
    const auto slow = static_cast<std::size_t>(round % 20 == 0 ? round / 20 : 64);
    parallel_for(pool, 0, visits.size(), [&](std::size_t i) {
      if (i == slow) {
        spin_for(200us);
      }
      ++visits[i];
    });
  }
  EXPECT_EQ(visits, std::vector<int>(64, 2'000));
}

TEST_P(loops, give_every_thread_one_of_as_many_iterations) {
  latch all(workers() + 1);
  thread_pool pool(options());
  parallel_for(pool, 0, workers() + 1, [&](std::size_t) { all.arrive_and_wait(); });
  EXPECT_TRUE(all.is_open());
}

TEST_P(loops, let_any_chunk_of_a_chosen_grain_wait_for_the_next) {
  // One worker may be the one that waits, and the caller may be asleep by then.
  thread_pool pool(workers() + 1);
  for (const int waiter : {0, 100, 501, 998}) {
    latch next_ran;
    counter ran;
    const auto body = [&](int i) {
      ++ran;
      if (i == waiter) {
        next_ran.wait();
      } else if (i == waiter + 1) {
        next_ran.count_down();
      }
    };
    parallel_for(pool, 0, 1'000, body, {.grain = 1});
    EXPECT_EQ(ran, 1'000U);
  }
}

TEST_P(loops, share_a_body_that_has_state_or_cannot_be_copied) {
  struct counting {
    int calls = 0;
    void operator()(int /*index*/) { std::atomic_ref(calls)++; }
  } body;
  thread_pool pool(options());
  parallel_for(pool, 0, 1'000, body);
  parallel_for(pool, 0, 1'000, [&body, owned = std::make_unique<int>()](int) { body(*owned); });
  EXPECT_EQ(body.calls, 2'000);
  void (*const null)(int) = nullptr;
  EXPECT_TRUE(throws<std::invalid_argument>([&] { parallel_for(pool, 0, 1, null); }));
}

TEST_P(loops, finish_through_a_shutdown_now) {
  counter runs{0};
  thread_pool pool(options());
  parallel_for(pool, 0, 10'000, [&](int) {
    if (++runs == 100) {
      pool.shutdown_now();
    }
  });
  EXPECT_EQ(runs, 10'000U);
}

template <class Container>
void expect_for_each_as_serial(thread_pool& pool, std::size_t count) {
  Container items(count);
  std::iota(items.begin(), items.end(), 0U);
  Container expected = items;
  const auto scramble = [](auto& item) { item = (item * 31) + 7; };
  std::ranges::for_each(expected, scramble);
  parallel_for_each(pool, items, scramble);
  EXPECT_TRUE(items == expected) << count << " items in " << typeid(Container).name();
}

TEST_P(loops, for_each_equals_the_serial_one_on_any_container) {
  std::mt19937_64 random(workers());
  thread_pool pool(options());
  for (int bits = 0; bits < 16; ++bits) {
    const std::size_t count = random() % (std::size_t{1} << bits);
    expect_for_each_as_serial<std::vector<unsigned>>(pool, count);
    expect_for_each_as_serial<std::deque<double>>(pool, count);
    expect_for_each_as_serial<std::list<std::uint64_t>>(pool, count);
  }
}

TEST_P(thread_values, are_one_for_each_thread_and_outlive_it) {
  per_thread<std::size_t> totals(5);
  {
    thread_pool pool(options());
    run_together(pool, workers(), [&] { ++totals.local(); });
    run_together(pool, workers(), [&] { ++totals.local(); });
  }
  EXPECT_EQ(std::vector(totals.begin(), totals.end()), std::vector<std::size_t>(workers(), 7));
  run_on_threads(1, [&](std::size_t) { EXPECT_EQ(totals.local()++, 5U); });
  run_on_threads(1, [&](std::size_t) { EXPECT_EQ(totals.local()++, 5U); });
  EXPECT_EQ(totals.size(), workers() + 2);
}

TEST_P(thread_values, do_not_mix_when_there_are_many_or_one_is_cleared) {
  std::deque<per_thread<std::size_t>> totals(50);
  thread_pool pool(options());
  for (int round = 0; round < 2; ++round) {
    parallel_for(pool, 0, 5'000, [&](std::size_t i) { totals[i % 50].local() += i % 50; });
    for (std::size_t i = 0; i < totals.size(); ++i) {
      EXPECT_EQ(std::reduce(totals[i].begin(), totals[i].end()), 100 * i);
      totals[i].clear();
      EXPECT_TRUE(totals[i].empty());
    }
  }
}

TEST(thread_value, is_made_on_its_thread_and_again_if_that_throws) {
  bool fails = true;
  per_thread<std::thread::id> makers([&] {
    return std::exchange(fails, false) ? throw task_error("") : std::this_thread::get_id();
  });
  run_on_threads(1, [&](std::size_t) {
    EXPECT_TRUE(throws<task_error>([&] { makers.local(); }));
    EXPECT_TRUE(makers.empty());
    EXPECT_EQ(makers.local(), std::this_thread::get_id());
  });
}

}  // namespace
}  // namespace skua::test

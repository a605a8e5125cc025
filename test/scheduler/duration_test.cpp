#include <gtest/gtest.h>

#include <chrono>
#include <cstdint>
#include <limits>
#include <skua/duration.hpp>

namespace skua::test {
namespace {

using namespace std::chrono_literals;

using real_seconds = std::chrono::duration<double>;
constexpr auto longest_duration = std::chrono::nanoseconds::max();
constexpr real_seconds infinite_seconds{std::numeric_limits<double>::infinity()};

TEST(durations, are_exact_within_range) {
  EXPECT_EQ(duration(0s).get(), 0ns);
  EXPECT_EQ(duration(1ns).get(), 1ns);
  EXPECT_EQ(duration(1.5s).get(), 1500ms);
  EXPECT_EQ(duration(std::chrono::years(292)).get(), std::chrono::years(292));
}

TEST(durations, round_up_so_that_no_wait_ends_early) {
  using picoseconds = std::chrono::duration<std::int64_t, std::pico>;
  EXPECT_EQ(duration(picoseconds(1)).get(), 1ns);
  EXPECT_EQ(duration(picoseconds(1001)).get(), 2ns);
  EXPECT_EQ(duration(std::chrono::duration<int, std::ratio<1, 3>>(1)).get(), 333'333'334ns);
}

TEST(durations, saturate_where_chrono_would_overflow) {
  for (const duration huge :
       {duration(longest_duration), duration(std::chrono::years(293)),
        duration(std::chrono::hours::max()), duration(std::chrono::duration<std::uint64_t>::max()),
        duration(real_seconds::max()), duration(infinite_seconds)}) {
    EXPECT_EQ(huge.get(), longest_duration);
    EXPECT_FALSE(huge.negative());
  }
}

TEST(durations, below_zero_count_as_zero_and_say_so) {
  for (const duration below : {duration(-1ns), duration(-0.001ns),
                               duration(std::chrono::hours::min()), duration(-infinite_seconds)}) {
    EXPECT_EQ(below.get(), 0ns);
    EXPECT_TRUE(below.negative());
  }
  EXPECT_FALSE(duration(0s).negative());
}

TEST(deadlines, saturate_at_never) {
  const detail::deadline start{1h};
  EXPECT_EQ(detail::deadline_after(1s, start), start + 1s);
  EXPECT_EQ(detail::deadline_after(-1s, start), start);
  EXPECT_EQ(detail::deadline_after(longest_duration - 2h, start), detail::never - 1h);
  EXPECT_EQ(detail::deadline_after(longest_duration - 1min, start), detail::never);
}

TEST(deadlines, take_the_extremes_of_any_clock) {
  using coarse_time = std::chrono::sys_time<std::chrono::hours>;
  EXPECT_EQ(detail::deadline_at(coarse_time::max()), detail::never);
  const detail::deadline past = detail::deadline_at(coarse_time::min());
  EXPECT_LE(past, detail::clock::now());
}

TEST(deadlines, on_the_steady_clock_are_exact) {
  const detail::deadline time = detail::clock::now() + std::chrono::seconds(1);
  EXPECT_EQ(detail::deadline_at(time), time);
}

}  // namespace
}  // namespace skua::test

// Compiled at -O0, where no call becomes a jump and no allocation is elided.

#include "coroutine/coroutines.hpp"
#include "support/sanitizers.hpp"

#ifndef SKUA_TEST_SANITIZED
#include "support/interpose.hpp"
#endif

namespace skua::test {
namespace {

TEST(unoptimised_coroutines, use_constant_stack) { expect_constant_stack(); }

// A sanitizer has its own malloc.
#ifndef SKUA_TEST_SANITIZED

SKUA_SIZED_SUITE(rescheduling);

counter allocations{0};

bool count_allocation(system_call call) {
  allocations += call == system_call::allocate ? 1 : 0;
  return true;
}

task<int> hopping(thread_pool& from, thread_pool& to, int hops) {
  for (int hop = 0; hop < hops; ++hop) {
    co_await from.schedule();
    co_await to.schedule();
  }
  co_return hops;
}

TEST_P(rescheduling, allocates_nothing_once_the_threads_are_warm) {
  thread_pool pool(options());
  thread_pool other(1);
  const interposition counting(count_allocation);
  run_together(pool, workers());
  ASSERT_GT(allocations, 0U) << "the pool's first tasks went uncounted";
  for (thread_pool* second : {&pool, &other}) {
    std::size_t fewest = SIZE_MAX;
    for (int round = 0; round < 200 && fewest > 0; ++round) {
      allocations = 0;
      EXPECT_EQ(spawn(pool, hopping(pool, *second, 500)).get(), 500);
      fewest = allocations;
    }
    EXPECT_EQ(fewest, 0U);
  }
}

#endif

}  // namespace
}  // namespace skua::test

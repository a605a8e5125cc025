// MinGW frees a thread_local object before it runs the destructor.
#ifndef SKUA_TEST_WINDOWS

#include <memory>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

TEST(retired_thread, may_wait_for_a_task_as_its_thread_locals_are_destroyed) {
  latch answered;
  thread_pool pool({.threads = 1, .min_threads = 0, .keep_alive = 1ms});
  pool.execute([&] {
    thread_local const auto at_thread_exit = std::shared_ptr<void>(nullptr, [&](void* /*nothing*/) {
      EXPECT_EQ(pool.submit(returning(7)).get(), 7);
      answered.count_down();
    });
  });
  answered.wait();
}

}  // namespace
}  // namespace skua::test

#endif

#include <skua/thread_pool.hpp>

#include "plugin.hpp"

// With one worker and one place, a task that is taken for an outsider's deadlocks.
skua::thread_pool* make_pool() {
  return new skua::thread_pool({.threads = 1,
                                .capacity = 1,
                                .on_thread_start = [](std::size_t) {},
                                .after_task = [] {},
                                .on_error = [](const std::exception_ptr&) { check(false); }});
}

void run_a_task(skua::thread_pool* pool) {
  check(pool->submit_after(std::chrono::microseconds(1), [] { return 1; }).get() == 1);
  check(pool->submit([pool] { return pool->running_in_this_thread(); }).get());
}

void destroy_pool(skua::thread_pool* pool) { delete pool; }

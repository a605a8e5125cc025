#include <atomic>
#include <functional>
#include <skua/skua.hpp>
#include <stdexcept>
#include <string_view>

#include "plugin.hpp"

namespace {

int one() { return 1; }

skua::task<int> sleep_and_submit(skua::thread_pool& pool) {
  co_await pool.sleep_for(std::chrono::microseconds(1));
  check(pool.running_in_this_thread());
  co_return co_await pool.submit(one);
}

void use(skua::thread_pool& pool) {
  std::atomic<int> runs{0};
  skua::task_group group(pool);
  const skua::strand strand(pool);
  for (int count = 0; count < 100; ++count) {
    group.run([&](const std::stop_token&) { ++runs; });
    strand.execute([&] { runs += strand.running_in_this_thread() ? 1 : 0; });
  }
  group.wait();
  check(strand.submit(one).get() == 1 && runs == 200);

  skua::parallel_for(pool, 0, 1000, [&](int) { ++runs; }, {.grain = 1});
  check(runs == 1200);
  check(pool.submit(one).then(std::negate{}).get() == -1);
  check(skua::spawn(pool, sleep_and_submit(pool)).get() == 1);

  skua::promise<int> ticked(pool);
  skua::future<int> first_tick = ticked.get_future();
  const skua::periodic tick =
      pool.execute_every(std::chrono::microseconds(1), [&, first = true]() mutable {
        if (std::exchange(first, false)) {
          ticked.set_value(1);
        }
      });
  check(first_tick.get() == 1);
}

}  // namespace

void use_every_feature(skua::thread_pool* pool) {
  use(*pool);
  pool->submit([pool] { use(*pool); }).get();
}

void expect_to_be_refused(skua::thread_pool* pool) {
  // Each copy numbers its pools from the start, so these two could be confused.
  skua::thread_pool own(1);
  use_every_feature(&own);
  try {
    pool->submit(one);
    check(false);
  } catch (const std::logic_error& error) {
    check(std::string_view(error.what()).contains("another copy"));
  }
}

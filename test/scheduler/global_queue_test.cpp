#include "scheduler/global_queue.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <skua/thread_pool.hpp>
#include <thread>
#include <vector>

#include "support/sync.hpp"

namespace skua::detail {
namespace {

struct inert_job final : job {
  void run(runner& /*here*/) noexcept override {}
  std::size_t cancel(runner& /*here*/) noexcept override { return 0; }
};

// One thread plays every part. Each producer has pushed once, in order, and the queue is empty.
struct queue_with_producers {
  explicit queue_with_producers(std::size_t count) : producers(count) {
    for (std::size_t i = 0; i < count; ++i) {
      push(i, filler);
      EXPECT_EQ(pop(0, reach::everywhere), &filler);
    }
  }

  void push(std::size_t producer, job& work) {
    ASSERT_TRUE(queue.push(producers.at(producer), lane::normal, &work));
  }

  job* pop(std::size_t consumer, reach how_far) {
    job* found = nullptr;
    queue.pop(consumers.at(consumer), lane::normal, {&found, 1}, how_far);
    return found;
  }

  inert_job filler;
  global_queue queue;
  std::vector<global_queue::tokens> producers;
  std::array<global_queue::tokens, 2> consumers;
};

constexpr std::array<std::size_t, 6> producer_counts{2, 4, 5, 8, 64, 70};

TEST(global_queue, consumers_that_alternate_reach_a_quiet_producer_beside_busy_ones) {
  for (const std::size_t count : producer_counts) {
    for (std::size_t quiet = 0; quiet < count; ++quiet) {
      queue_with_producers subject(count);
      const std::size_t patience = 4 * count;
      for (std::size_t i = 0; i < count * patience; ++i) {
        if (i % count != quiet) {
          subject.push(i % count, subject.filler);
        }
      }
      inert_job wanted;
      subject.push(quiet, wanted);
      std::size_t pops = 0;
      while (pops < patience && subject.pop(pops % 2, reach::nearby) != &wanted) {
        ++pops;
      }
      EXPECT_LT(pops, patience) << "producer " << quiet << " of " << count;
    }
  }
}

TEST(global_queue, a_lone_job_is_counted_and_found_whichever_producer_has_it) {
  for (const std::size_t count : producer_counts) {
    queue_with_producers subject(count);
    for (std::size_t producer = 0; producer < count; ++producer) {
      subject.push(producer, subject.filler);
      EXPECT_EQ(subject.queue.size(), 1U);
      EXPECT_EQ(subject.pop(1, reach::everywhere), &subject.filler);
    }
    EXPECT_EQ(subject.queue.size(), 0U);
  }
}

TEST(global_queue, one_busy_producer_among_many_stays_nearby_and_in_order) {
  queue_with_producers subject(64);
  std::array<inert_job, 100> jobs;
  for (job& each : jobs) {
    subject.push(37, each);
  }
  reach how_far = reach::everywhere;
  for (const job& each : jobs) {
    EXPECT_EQ(subject.pop(1, how_far), &each);
    how_far = reach::nearby;
  }
}

TEST(global_queue, a_low_task_waits_for_normal_ones_in_every_shard) {
  constexpr std::ptrdiff_t producers = 24;
  std::vector<priority> order;
  thread_pool pool(1);
  test::latch started(1);
  test::latch submitted(producers);
  pool.execute([&] {
    started.count_down();
    submitted.wait();
  });
  started.wait();
  pool.execute([&] { order.push_back(priority::low); }, {.priority = priority::low});
  std::vector<std::jthread> threads;
  threads.reserve(producers);
  for (std::ptrdiff_t i = 0; i < producers; ++i) {
    threads.emplace_back([&] {
      pool.execute([&] { order.push_back(priority::normal); });
      submitted.arrive_and_wait();  // so each has a seat of its own
    });
  }
  pool.wait_idle();
  EXPECT_EQ(std::ranges::find(order, priority::low) - order.begin(), producers);
}

}  // namespace
}  // namespace skua::detail

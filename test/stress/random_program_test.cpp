// Random programs, checked against a ledger. A program is a tree that depends only on its seed;
// the schedule is whatever the machine makes of it. --gtest_shuffle --gtest_repeat tries new seeds.

#include <array>
#include <random>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

class random_program {
 public:
  random_program(const pool_options& options, unsigned seed)
      : seed_(seed),
        workers_(options.threads),
        pools_{thread_pool(options), thread_pool(options)} {}

  /// Starts the subtree under `node`, by a means that the seed picks.
  void start(std::size_t node, std::size_t home) {
    thread_pool& pool = pools_.at(home);
    const auto task = [this, node, home] { return run(node, home); };
    const auto executed = [task] { task(); };
    switch (pick(node, 14)) {
      case 0:
        EXPECT_EQ(pool.submit(task).get(), node);
        break;
      case 1:
        static_cast<void>(pool.submit(task).wait_for(20us));
        break;
      case 2:
        fork_join(pool, std::this_thread::yield, executed);
        break;
      case 3:
        EXPECT_EQ(pools_.back().submit([this, node] { return run(node, 1); }).get(), node);
        break;
      case 4: {
        const blocking_scope blocking;
        pool.execute(executed);
        break;
      }
      case 5:
        EXPECT_TRUE(fails_with<task_error>(pool.submit([task] {
          task();
          return throwing("expected")();
        })));
        break;
      case 6:
        if (pool.submit(task).cancel()) {
          pool.execute(executed, {.priority = priority::high});
        }
        break;
      case 7:
        if (fails_with<cancelled_error>(pool.submit_after(10us, task))) {
          pool.execute(executed);
        }
        break;
      case 8:
        pool.submit(nothing, {.priority = priority::low}).then(executed);
        break;
      case 9:
        strands_.at(home).execute(executed);
        break;
      case 10:
        EXPECT_EQ(std::get<0>(when_all(pool.submit(task), pool.submit(nothing)).get()), node);
        break;
      case 11:
        pool.resize(1 + node % (workers_ + 1));
        [[fallthrough]];
      default:
        pool.execute(executed);
    }
  }

  /// Work flows from the first pool to the second only, so they can stop in that order.
  void stop() {
    for (thread_pool& pool : pools_) {
      pool.shutdown();
      pool.await_termination();
    }
  }

  [[nodiscard]] bool ran_each_node_once() const {
    return std::all_of(ledger_.begin() + roots, ledger_.end(), [](int runs) { return runs == 1; });
  }

  /// The roots are the nodes from `roots` to twice that; node n has the children 2n and 2n + 1.
  static constexpr std::size_t roots = 4;
  static constexpr std::size_t nodes = 1024;

 private:
  std::size_t run(std::size_t node, std::size_t home) {
    ++ledger_.at(node);
    if (2 * node < nodes) {
      const auto child = [this, home](std::size_t number) {
        return [this, home, number] { start(number, home); };
      };
      if (pick(node + nodes, 3) == 0) {
        fork_join(pools_.at(home), child(2 * node), child(2 * node + 1));
      } else {
        child(2 * node)();
        child(2 * node + 1)();
      }
    }
    return node;
  }

  [[nodiscard]] std::size_t pick(std::size_t key, std::size_t choices) const {
    std::seed_seq mixer{std::size_t{seed_}, key};
    std::array<std::uint32_t, 1> value{};
    mixer.generate(value.begin(), value.end());
    return value.front() % choices;
  }

  unsigned seed_;
  std::size_t workers_;
  // Plain integers, so that ThreadSanitizer checks the orderings that skua promises.
  std::vector<int> ledger_ = std::vector<int>(nodes);
  std::array<thread_pool, 2> pools_;
  std::array<strand, 2> strands_{strand(pools_.front()), strand(pools_.back())};
};

SKUA_SIZED_SUITE(stress);

TEST_P(stress, a_random_program_runs_each_of_its_tasks_once) {
  const auto first_seed = static_cast<unsigned>(
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() * 100 : 0);
  for (unsigned seed = first_seed; seed < first_seed + 2 + 32 / workers(); ++seed) {
    // A spare for each node, as any number of them may be waiting for a timer or a continuation.
    const pool_options eager{.max_spare_threads = random_program::nodes};
    const pool_options frugal{.min_threads = 0,
                              .keep_alive = 200us,
                              .max_spare_threads = random_program::nodes,
                              .capacity = 2,
                              .spin = 0us};
    random_program program(options(seed % 2 == 0 ? eager : frugal), seed);
    run_on_threads(random_program::roots,
                   [&](std::size_t root) { program.start(random_program::roots + root, 0); });
    program.stop();
    ASSERT_TRUE(program.ran_each_node_once()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace skua::test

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
      : seed_(seed), pools_{thread_pool(options), thread_pool(options)} {}

  /// Starts the subtree under `node`, by a means that the seed picks.
  void start(std::size_t node, std::size_t home) {
    thread_pool& pool = pools_.at(home);
    const auto task = [this, node, home] { return run(node, home); };
    const auto executed = [task] { task(); };
    switch (pick(node, 8)) {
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

 private:
  std::size_t run(std::size_t node, std::size_t home) {
    ++ledger_.at(node);
    if (2 * node < ledger_.size()) {
      const auto child = [this, home](std::size_t number) {
        return [this, home, number] { start(number, home); };
      };
      if (pick(node + ledger_.size(), 3) == 0) {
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
  // Plain integers, so that ThreadSanitizer checks the orderings that skua promises.
  std::vector<int> ledger_ = std::vector<int>(1024);
  std::array<thread_pool, 2> pools_;
};

using stress = sized_pool;
SKUA_AT_EVERY_SIZE(stress);

TEST_P(stress, a_random_program_runs_each_of_its_tasks_once) {
  const auto first_seed = static_cast<unsigned>(
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() * 100 : 0);
  for (unsigned seed = first_seed; seed < first_seed + 2 + 32 / workers(); ++seed) {
    random_program program(options(seed % 2 == 0 ? pool_options{} : pool_options{.spin = 0us}),
                           seed);
    run_on_threads(random_program::roots,
                   [&](std::size_t root) { program.start(random_program::roots + root, 0); });
    program.stop();
    ASSERT_TRUE(program.ran_each_node_once()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace skua::test

// No more places are held than there are, and no producer sleeps beside a free place or through a
// shutdown.

#include <atomic>

#include "parts.hpp"
#include "shipped.hpp"

namespace skua::model {
namespace {

// The last thread may close the pool. If it does, the tasks need never start.
template <unsigned Producers>
class producers_and_closer final : public scenario {
 public:
  void run(unsigned thread) override {
    if (thread < Producers) {
      submit();
      submit();
    } else if (closes_) {
      closed_.store(true, std::memory_order_relaxed);
      places_.wake_waiters();
    }
  }

  void check() override {
    while (places_.try_take()) {
      ++held_;
    }
    expect(held_ == size_, "no place is lost or made");
  }

 private:
  void submit() {
    const bool blocks = choose(4) != 0;
    const auto is_closed = [&] { return closed_.load(std::memory_order_relaxed); };
    if (!(blocks ? places_.take(is_closed) : places_.try_take())) {
      expect(!blocks || closed_.peek(), "a producer that blocks is refused only by a shutdown");
      return;
    }
    expect(++held_ <= size_, "no more places are held than there are");
    model_sync::yield();
    if (!closes_ || choose(2) == 0) {
      --held_;
      places_.give_back();
    }
  }

  const unsigned size_ = 1 + choose(Producers - 1);
  const bool closes_ = choose(2) == 0;
  detail::capacity<model_sync> places_{size_};
  atomic<bool> closed_;
  unsigned held_ = 0;
};

}  // namespace

// It ships with full fences. The condition is also checked with the heavy one, as wait_idle has it.
part capacity_part() {
  return {"capacity",
          {"capacity.hpp", "condition.hpp"},
          {sampled<producers_and_closer<2>>("two producers and a closer", 3, 30'000),
           sampled<producers_and_closer<4>>("four producers and a closer", 5, 30'000)}};
}

}  // namespace skua::model

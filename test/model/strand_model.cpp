// A strand around the shipped list and gate: each task runs once, alone and in its producer's
// order, and shutdown_now() counts exactly those that wait.
//
// The runner below follows strand/strand.cpp.

#include <array>
#include <atomic>
#include <mutex>

#include "parts.hpp"
#include "shipped.hpp"

namespace skua::model {
namespace {

using gate = detail::gate<model_sync>;

struct link {
  basic_plain<link*> next;
  plain number;
  atomic<bool> is_submitted;  // tells shutdown_now()'s caller so

  // The ledger.
  unsigned producer = 0;
  bool ended = false;
  mutable bool counted = false;
};

// Whoever becomes the runner runs the strand. A thread after the producers is shutdown_now().
template <unsigned Producers>
class producers_of_a_strand final : public scenario {
 public:
  producers_of_a_strand() { guarded_.write(0); }

  void run(unsigned thread) override {
    if (thread == Producers) {
      count_and_cancel();
      return;
    }
    int number = 0;
    for (link& task : links_.at(thread)) {
      task.producer = thread;
      task.number.write(++number);
      const bool is_runner = tasks_.push(&task);
      task.is_submitted.store(true, std::memory_order_release);
      if (is_runner && !(choose(2) == 0 && take_back(thread, task))) {
        run_strand(thread);
      }
    }
  }

  void check() override {
    for (const auto& own : links_) {
      for (const link& task : own) {
        expect(task.ended, "no task is left behind");
      }
    }
  }

 private:
  void enter(unsigned thread) {
    while (!gate_.try_enter(passes_.at(thread))) {
      const std::scoped_lock until_open(closer_);
    }
  }

  // As when there is no memory to submit the strand's job.
  bool take_back(unsigned thread, link& task) {
    guarded_.write(guarded_.read());
    enter(thread);
    const bool taken = tasks_.try_to_take_back(&task);
    task.ended = taken;
    gate::leave(passes_.at(thread));
    return taken;
  }

  void run_strand(unsigned thread) {
    while (!tasks_.looks_empty() || !tasks_.try_to_rest()) {
      enter(thread);
      const bool cancelling = cancelling_.load(std::memory_order_relaxed);
      link& task = *tasks_.pop();
      expect(!task.ended, "a task is taken once");
      expect(cancelling || !task.counted, "a task that was counted does not run");
      task.ended = true;
      gate::leave(passes_.at(thread));

      task.next.write(nullptr);  // the link is freed
      const int number = task.number.read();
      expect(number > last_run_.at(task.producer), "a producer's tasks keep their order");
      last_run_.at(task.producer) = number;
      guarded_.write(guarded_.read() + 1);
    }
  }

  void count_and_cancel() {
    const std::scoped_lock alone(closer_);
    std::array<link*, Producers> earlier{};
    for (unsigned i = 0; i < Producers; ++i) {
      link& first = links_.at(i).front();
      earlier.at(i) = first.is_submitted.load(std::memory_order_acquire) ? &first : nullptr;
    }
    gate_.close();
    for (const gate::pass& other : passes_) {
      gate::await_exit(other);
    }
    tasks_.for_each([](const link& task) {
      expect(task.number.read() > 0 && !task.ended && !task.counted,
             "a task that waits counts once");
      task.counted = true;
    });
    for (const link* task : earlier) {
      expect(task == nullptr || task->ended || task->counted,
             "each earlier task that waits counts");
    }
    cancelling_.store(true, std::memory_order_relaxed);
    gate_.open();
  }

  detail::strand_list<link, model_sync> tasks_;
  std::array<std::array<link, 2>, Producers> links_;
  plain guarded_;  // what the strand's user protects with it
  std::array<int, Producers> last_run_{};

  gate gate_;
  std::array<gate::pass, Producers> passes_;
  mutex closer_;
  atomic<bool> cancelling_;
};

}  // namespace

part strand_part() {
  return {"strand",
          {"strand_list.hpp"},
          {exhaustive<producers_of_a_strand<2>>("two producers", 2),
           sampled<producers_of_a_strand<3>>("three producers and shutdown_now", 4, 30'000)}};
}

}  // namespace skua::model

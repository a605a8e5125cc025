#include "checker.hpp"

#include <array>
#include <cstddef>
#include <iostream>
#include <new>
#include <tuple>
#include <utility>

#include "relacy.hpp"

namespace skua::model {
namespace {

// Relacy replaces these with inline functions. Unless all are emitted, the standard library pairs
// its own with Relacy's.
[[gnu::used]] constexpr std::tuple<void* (*)(std::size_t), void* (*)(std::size_t),
                                   void (*)(void*) noexcept, void (*)(void*) noexcept>
    replaced_operators{::operator new, ::operator new[], ::operator delete, ::operator delete[] };

// An execution with more steps than this is a livelock.
constexpr unsigned most_steps = 20'000;

const trial* current_plan = nullptr;
fences current_fences = fences::heavy;

struct sleeper {
  const void* address = nullptr;
  bed rest;
};

struct execution {
  unsigned awake = 0;
  unsigned steps_per_switch = 1;
  bool over = false;
  std::array<bed*, most_threads> beds{};
  std::array<sleeper, most_threads> sleepers{};
} current;

void stop_being_awake() {
  if (--current.awake == 0 && !std::exchange(current.over, true)) {
    for (bed* each : current.beds) {
      if (each != nullptr) {
        each->wake();
      }
    }
  }
}

template <rl::thread_id_t Threads>
struct suite : rl::test_suite<suite<Threads>, Threads> {
  std::unique_ptr<scenario> subject;

  void before() {
    current = {.awake = current_plan->threads};
    subject = current_plan->make();
    // Left alone, Relacy switches at every step, and so never stalls one thread for long.
    if (is_sampling()) {
      current.steps_per_switch = 1U << choose(5);
    }
  }

  void thread(unsigned index) {
    if (index < current_plan->threads) {
      subject->run(index);
      stop_being_awake();
    }
  }

  void after() { subject->check(); }
};

template <rl::thread_id_t Threads, template <rl::thread_id_t> class Scheduler>
verdict search(rl::test_params& params, bool explain) {
  rl::ostringstream failing_state;
  const auto run = [&] {
    return rl::run_test<suite<Threads>, Scheduler<Threads>>(params, failing_state, false);
  };
  const rl::test_result_e result = run();
  const bool holds = result == rl::test_result_success;
  if (!holds && explain) {
    params.initial_state = failing_state.str();
    params.collect_history = true;
    run();
  }
  return {holds, rl::test_result_str(result), params.stop_iteration};
}

}  // namespace

verdict explore(const trial& plan, fences kind, bool explain) {
  current_plan = &plan;
  current_fences = kind;
  std::ostream nowhere(nullptr);
  rl::test_params params;
  params.progress_stream = &nowhere;
  params.execution_depth_limit = most_steps;
  params.iteration_count = plan.executions;
  params.context_bound = plan.preemptions;
  return plan.executions == 0 ? search<2, rl::context_bound_scheduler>(params, explain)
                              : search<most_threads, rl::random_scheduler>(params, explain);
}

void expect(bool condition, const char* claim, location where) {
  if (!condition) {
    rl::ctx().fail_test(claim, rl::test_result_user_assert_failed, info(where));
  }
}

unsigned choose(unsigned limit) { return limit > 1 ? rl::rand(limit) : 0; }

fences fences_in_use() { return current_fences; }

bool is_sampling() { return current_plan->executions != 0; }

bool may_preempt() { return choose(current.steps_per_switch) == 0; }

bool is_over() { return current.over; }

bool sleep_at(const void* address) {
  sleeper& own = current.sleepers.at(rl::thread_index());
  own.address = address;
  return own.rest.sleep();
}

void wake_all_at(const void* address) {
  for (sleeper& each : current.sleepers) {
    if (each.address == address) {
      each.rest.wake();
    }
  }
}

bool bed::sleep() {
  stop_being_awake();
  if (current.over) {
    return false;
  }
  const unsigned thread = rl::thread_index();
  sleeper_ = static_cast<int>(thread);
  current.beds.at(thread) = this;
  rl::ctx().park_current_thread(false, false, false, info(location::current()));
  return !current.over;
}

void bed::wake() {
  if (sleeper_ != nobody) {
    ++current.awake;
    rl::ctx().unpark_thread(std::exchange(sleeper_, nobody), false, info(location::current()));
  }
}

}  // namespace skua::model

#pragma once

#include <concepts>
#include <cstddef>
#include <exception>
#include <skua/detail/callable.hpp>
#include <skua/detail/job.hpp>
#include <skua/detail/pooled.hpp>
#include <skua/detail/runner.hpp>
#include <utility>

namespace skua::detail {

// Runs a task that has no future, so its exception goes to on_error.
template <std::invocable Body>
void run_and_report(runner& here, Body body) noexcept {
  try {
    body();
    here.completed.add();
  } catch (...) {
    here.failed.add();
    here.report(std::current_exception());
  }
}

// A fire-and-forget task: one pointer, then the captures.
template <class F>
class task_job final : public job, public pooled {
 public:
  template <class Source>
  task_job(std::in_place_t /*tag*/, Source&& task) : task_(std::forward<Source>(task)) {}

  void run(runner& here) noexcept override {
    run_and_report(here, [&] { call(here); });
    delete this;
  }

  void run_observed(runner& here) noexcept override {
    run_and_report(here, [&] {
      const observed_scope observed(here, this, true);
      call(here);
    });
    delete this;
  }

  std::size_t cancel(runner& here) noexcept override {
    here.note_dropped(this);
    here.cancelled.add();
    delete this;
    return 1;
  }

 private:
  void call(runner& here) {
    static_cast<void>(call_task(task_, [&] { return here.pool_stop_token(); }));
  }

  F task_;
};

}  // namespace skua::detail

// Futures from every source, composed at random, and every way to consume one.

#include <condition_variable>
#include <future>
#include <mutex>
#include <stop_token>

#include "program.hpp"

namespace skua::stress {
namespace {

/// A future, and what may become of it. It is not valid if the pool refused it.
struct pending {
  future<result> value;
  /// The task that gives the value. Null if the future can be ready while that still runs.
  entry* head = nullptr;
  /// The tasks that cancel() reaches.
  std::vector<entry*> members;
  /// A worker that waits for it cannot do the work itself.
  bool needs_thread = false;
  bool may_throw = false;
  /// Even a graceful shutdown may cancel or refuse it.
  bool interruptible = false;

  void absorb(const pending& input) {
    members.insert(members.end(), input.members.begin(), input.members.end());
    needs_thread |= input.needs_thread;
    may_throw |= input.may_throw;
    interruptible |= input.interruptible;
  }

  void excuse() const {
    for (entry* member : members) {
      member->excused = true;
    }
  }

  void cancel() {
    excuse();
    if (value.cancel() && head != nullptr) {
      head->forbidden = true;
    }
  }
};

pending make_future(share range, dice& random);

pending headed_by(const share& range) {
  return {{}, &range.own(), {&range.own()}, false, range.throws(), false};
}

void check_value(const result& value, const entry* head) {
  require(value != nullptr && value->results == 1 && (head == nullptr || value.get() == head),
          "a future gives its own task's result");
  require(head == nullptr || head->is_over(), "captures are destroyed before a future is ready");
}

pending submitted(share range, dice& random) {
  pending made = headed_by(range);
  step task(range, kind::task);
  const task_options options = pick_options(range, random);
  if (!random.one_in(8)) {
    offer(range, [&] { made.value = range.pool().submit(std::move(task), options); });
  } else if (auto accepted = range.pool().try_submit(std::move(task), options)) {
    made.value = std::move(*accepted);
  } else {
    note_refusal(range, std::nullopt);
  }
  return made;
}

pending timed(share range, dice& random) {
  pending made = headed_by(range);
  made.needs_thread = made.interruptible = true;
  made.excuse();
  const auto due =
      std::chrono::steady_clock::now() + std::chrono::microseconds(random.magnitude(9));
  auto task = [due, body = step(range, kind::task)] {
    require(std::chrono::steady_clock::now() >= due, "a timer never fires early");
    return body();
  };
  offer(range, [&] {
    made.value = range.pool().submit_at(due, std::move(task), pick_options(range, random));
  });
  return made;
}

pending in_strand(share range) {
  pending made = headed_by(range);
  made.needs_thread = true;
  offer(range, [&] { made.value = range.home().in_order->submit(strand_step(range, nullptr)); });
  return made;
}

pending promised(share range) {
  promise<result> source(range.pool());
  future<result> value = source.get_future();
  range.own().error_may_be_ignored = true;  // if the future is cancelled first
  range.home().more.uncertain.add();
  auto keep = [source = std::move(source), body = step(range, kind::carried)]() mutable {
    std::exception_ptr error;
    try {
      source.set_value(body());
      return;
    } catch (const planned_error&) {
      error = std::current_exception();
    }
    // Not in the handler: ThreadSanitizer cannot see libstdc++ count an exception's owners.
    source.set_exception(std::move(error));
  };
  if (!offer(range, [&] { range.pool().execute(std::move(keep)); })) {
    return {};
  }
  return {std::move(value), nullptr, {}, true, range.throws(), false};
}

// An exception unwinds every coroutine that awaits it: after a shutdown, a handler could find
// itself outside the pool.
task<result> coroutine(step body) {
  share children = body.begin();
  dice random(children.whole->seed, children.first);
  while (children.size != 0) {
    const share range = children.take_some(random);
    range.home().more.uncertain.add();
    const std::uint32_t choice = random.below(6);
    if (choice == 0) {
      const result value = co_await coroutine(step(range, kind::part));
      check_value(value, &range.own());
    } else if (choice == 1) {
      std::vector<task<result>> branches;
      const std::uint32_t count = std::min(range.size, random.between(1, 4));
      for (std::uint32_t index = 0; index < count; ++index) {
        range.home().more.uncertain.add();
        branches.push_back(coroutine(step(range.piece(index, count), kind::part)));
      }
      const std::vector<result> values = co_await when_all(std::move(branches));
      check_value(values.front(), &range.own());
    } else if (choice == 2) {
      pending awaited = make_future(range, random);
      const result value = co_await std::move(awaited.value);
      check_value(value, awaited.head);
    } else {
      if (choice == 3 && range.has(feature::timers)) {
        co_await range.pool().sleep_for(std::chrono::microseconds(random.magnitude(8)));
      } else {
        co_await range.pool().schedule();
      }
      operate(range, random);
    }
  }
  co_return body.finish();
}

pending spawned(share range, dice& random) {
  pending made = headed_by(range);
  made.needs_thread = true;
  made.may_throw = range.has(feature::throwing);
  made.interruptible = range.has(feature::timers);
  offer(range, [&] {
    made.value =
        spawn(range.pool(), coroutine(step(range, kind::carried)), pick_options(range, random));
  });
  return made;
}

/// Notes that the continuation with the range's first entry follows `inputs`.
pending following(const share& range, const pending& inputs) {
  pending made = headed_by(range);
  made.absorb(inputs);
  made.interruptible |= !range.inside && range.whole->end != ending::when_done;
  range.own().excused = inputs.may_throw || made.interruptible;
  return made;
}

pending continued(share range, dice& random) {
  pending input = make_future(range.take(range.size / 2), random);
  if (!input.value.valid()) {
    return {};
  }
  if (range.size < 2 || !random.one_in(4)) {
    pending made = following(range, input);
    made.value = std::move(input.value)
                     .then([head = input.head, body = step(range, kind::continuation)](result in) {
                       check_value(in, head);
                       return body();
                     });
    return made;
  }
  // This one returns a future.
  const share outer = range.take(range.size / 2);
  pending made = headed_by(range);
  made.absorb(following(outer, input));
  made.value = std::move(input.value).then([range, body = step(outer, kind::continuation)](result) {
    body();
    return range.pool().submit(step(range, kind::task));
  });
  return made;
}

pending combined(share range, dice& random) {
  const share sources = range.take(range.size - 1);
  const std::uint32_t count = std::min(sources.size, random.between(1, 5));
  pending inputs;
  std::vector<future<result>> futures;
  std::vector<const entry*> heads;
  for (std::uint32_t index = 0; index < count; ++index) {
    if (pending input = make_future(sources.piece(index, count), random); input.value.valid()) {
      inputs.absorb(input);
      futures.push_back(std::move(input.value));
      heads.push_back(input.head);
    }
  }
  if (futures.empty()) {
    return {};
  }
  pending made = following(range, inputs);
  step body(range, kind::continuation);
  if (random.one_in(2)) {
    made.value = when_all(std::move(futures))
                     .then([heads, body = std::move(body)](const std::vector<result>& values) {
                       for (std::size_t index = 0; index < heads.size(); ++index) {
                         check_value(values.at(index), heads[index]);
                       }
                       return body();
                     });
    return made;
  }
  inputs.excuse();
  made.value = when_any(std::move(futures))
                   .then([heads, body = std::move(body)](const when_any_result<result>& first) {
                     check_value(first.value, heads.at(first.index));
                     for (const entry* head : heads) {
                       require(head == nullptr || head->is_over(), "when_any outlasts its inputs");
                     }
                     return body();
                   });
  return made;
}

pending make_future(share range, dice& random) {
  const auto picks = [&](feature wanted) { return range.has(wanted) && random.one_in(4); };
  if (range.size >= 2 && picks(feature::continuations)) {
    return continued(range, random);
  }
  if (range.size >= 2 && picks(feature::combinations)) {
    return combined(range, random);
  }
  if (picks(feature::coroutines)) {
    return spawned(range, random);
  }
  if (picks(feature::timers)) {
    return timed(range, random);
  }
  if (picks(feature::promises)) {
    return promised(range);
  }
  if (picks(feature::strands) && !range.under_strand) {
    return in_strand(range);
  }
  return submitted(range, random);
}

pending awaiting_stop(share range) {
  pending made = headed_by(range);
  // Only this way of submitting never runs the task on the thread that is to stop it.
  auto accepted =
      range.pool().try_submit([body = step(range, kind::task)](const std::stop_token& token) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait(lock, token, [] { return false; });
        return body();
      });
  if (accepted) {
    made.value = std::move(*accepted);
  } else {
    note_refusal(range, std::nullopt);
  }
  return made;
}

task<result> sleep_for_ever(step body) {
  const share children = body.begin();
  children.home().more.uncertain.add();
  co_await children.pool().sleep_for(std::chrono::hours(24));
  require(false, "a timer never fires early");
  co_return nullptr;
}

pending asleep(share range) {
  pending made = headed_by(range);
  made.needs_thread = true;
  offer(range,
        [&] { made.value = spawn(range.pool(), sleep_for_ever(step(range, kind::carried))); });
  return made;
}

void read(const share& range, pending& made, bool cancelled, dice& random) {
  const program& whole = *range.whole;
  const auto was_interrupted = [&] {
    return whole.is_cancelling() || (whole.is_stopping() && made.interruptible);
  };
  try {
    if (random.one_in(8)) {
      check_value(made.value.share().get(), made.head);
    } else {
      check_value(made.value.get(), made.head);
    }
  } catch (const planned_error& error) {
    require(made.may_throw, "a future gives its own task's exception");
    error.hear();
  } catch (const cancelled_error&) {
    require(cancelled || was_interrupted(), "nothing is cancelled unasked");
  } catch (const rejected_error&) {
    require(was_interrupted(), "a pool takes the continuations of its own tasks");
  } catch (const std::future_error&) {
    require(whole.is_cancelling(), "only a cancelled task breaks its promise");
  }
  require(made.head == nullptr || made.head->is_over(), "a future that is ready has no task left");
}

void consume(const share& range, pending made, bool cancelled, dice& random) {
  if (range.has(feature::pauses) && random.one_in(8)) {
    made.value.wait_for(std::chrono::microseconds(random.magnitude(7)));
  }
  const bool waits_freely =
      !range.nested || (!made.needs_thread && range.pool().running_in_this_thread());
  const auto permit = waits_freely ? nullptr : range.whole->waits.take();
  if (waits_freely || permit || made.value.ready()) {
    read(range, made, cancelled, random);
  }
}

void cancel_while_waiting(const share& range, pending& made) {
  const auto permit = range.whole->waits.take();
  const auto wait = [&] {
    if (permit) {
      made.value.wait();
      require(made.head == nullptr || made.head->is_over(), "a wait outlasts the task's captures");
    }
  };
  fork_join(range.pool(), wait, [&] { made.cancel(); });
}

}  // namespace

void use_future(share range, dice& random) {
  // Work in between gives thieves time, and buries the task in its deque.
  const share meanwhile = range.take(random.one_in(2) ? range.size / 2 : 0);
  pending made = make_future(range, random);
  const bool cancels = range.has(feature::cancelling) && random.one_in(3);
  const bool drops =
      random.one_in(range.whole->ledger.size() < large_program ? 4 : 1 + range.nested);
  operate_on_all(meanwhile);
  if (!made.value.valid()) {
    return;
  }
  if (cancels && !drops && range.inside && random.one_in(2)) {
    cancel_while_waiting(range, made);
  } else if (cancels) {
    made.cancel();
  }
  if (!drops) {
    consume(range, std::move(made), cancels, random);
  }
}

void stop_running_task(share range, dice& random) {
  pending made = range.has(feature::coroutines) && range.has(feature::timers) && random.one_in(2)
                     ? asleep(range)
                     : awaiting_stop(range);
  if (made.value.valid()) {
    pause(random);
    made.cancel();
    consume(range, std::move(made), true, random);
  }
}

}  // namespace skua::stress

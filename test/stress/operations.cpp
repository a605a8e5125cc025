// What a task does with its entries, apart from futures, groups, joins and Asio.

#include <array>
#include <future>
#include <thread>

#include "program.hpp"

namespace skua::stress {
namespace {

void queue_in_strand(share range, dice& random) {
  const std::uint32_t count = std::min(range.size, 1 + random.magnitude(6));
  for (std::uint32_t index = 0; index < count; ++index) {
    const share piece = range.piece(index, count);
    const entry* next = index + 1 < count ? &range.piece(index + 1, count).own() : nullptr;
    offer(piece, [&] { range.home().in_order->execute(strand_step(piece, next)); });
  }
}

void tick_meanwhile(share range, dice& random) {
  const share first = range.take(1);
  entry& own = first.own();
  own.what = kind::periodic;
  own.excused = true;
  range.home().more.uncertain.add();
  auto tick = [held = capture(&own), &ticks = range.home().more.ticks] {
    require(held->runs++ == 0, "a periodic task never overlaps itself");
    ticks.add();
    --held->runs;
  };
  offer(first, [&] {
    const periodic ticking =
        range.pool().execute_every(std::chrono::microseconds(20 + random.magnitude(8)),
                                   std::move(tick), {.pace = static_cast<pace>(random.below(2))});
    operate_on_all(range);
    pause(random);
  });
  require(own.refused || own.is_over(), "a periodic's destructor waits for its task's");
}

/// Waits, where skua cannot see it, until another thread has started or dropped the range's task.
void await_start(share range, dice& random) {
  auto signal = std::make_unique<std::promise<void>>();
  const std::future<void> started = signal->get_future();
  const bool in_group = range.has(feature::groups) && random.one_in(2);
  const bool forks = !in_group && random.one_in(2);
  auto task = [signal = std::move(signal),
               body = step(range, forks ? kind::part : kind::task,
                           in_group ? runs_on::any_thread : runs_on::pool)]() mutable {
    signal.reset();
    body();
  };
  if (in_group) {
    task_group group(range.pool());
    if (offer(range, [&] { group.run(std::move(task)); })) {
      started.wait();
    }
  } else if (forks) {
    join_pieces(range, 0, [&] { fork_join(range.pool(), [&] { started.wait(); }, task); });
  } else if (offer(range, [&] { range.pool().execute(std::move(task)); })) {
    started.wait();
  }
}

void block(share range, dice& random) {
  const auto permit = range.whole->waits.take();
  if (permit && random.one_in(2)) {
    const blocking_scope blocking;
    await_start(range, random);
    return;
  }
  execute_one(range, random);
  if (permit) {
    const blocking_scope blocking;
    pause(random);
  }
}

void block_unseen(share range, dice& random) {
  const auto permit = range.whole->waits.take();
  const auto only_one = range.whole->unseen_waits.take();
  (permit && only_one ? await_start : execute_one)(range, random);
}

share under_strand(share range) {
  range.under_strand = true;
  return range;
}

void cross_over(share range, dice& random) {
  range.inside = range.inside && range.pool_index == 1;
  range.pool_index = 1;
  operate(range, random);
}

}  // namespace

step::step(share range, kind what, runs_on where)
    : range_(range),
      capture_(&range.own()),
      needs_pool_thread_(where == runs_on::pool && what != kind::part &&
                         range.home().options.when_full != when_full::caller_runs) {
  capture_->what = what;
  capture_->pool = range.pool_index;
}

share step::begin() const {
  require(capture_->runs++ == 0, "a task runs once");
  require(capture_->captures_destroyed == 0, "a task runs before its captures are destroyed");
  require(!needs_pool_thread_ || range_.pool().running_in_this_thread(), "tasks run on the pool");
  program& whole = *range_.whole;
  if (!whole.alive.load(std::memory_order_relaxed)) {
    whole.alive.store(true, std::memory_order_relaxed);
  }
  if (range_.first == whole.stopper) {
    whole.stop();
  }
  share children = range_;
  children.take(1);
  children.nested = children.inside = true;
  return children;
}

result step::finish() const {
  if (range_.throws()) {
    ++capture_->errors;
    throw planned_error{capture_.get()};
  }
  ++capture_->results;
  return result(capture_.get());
}

result step::operator()() const {
  operate_on_all(begin());
  return finish();
}

strand_step::strand_step(share range, const entry* given_next)
    : body(under_strand(range), kind::task), turns(&range.home().strand_turns), next(given_next) {}

result strand_step::operator()() const {
  require(next == nullptr || next->runs == 0, "a strand keeps its order");
  const std::uint64_t turn = ++*turns;
  operate_on_all(body.begin());
  require(*turns == turn, "a strand runs one task at a time");
  return body.finish();
}

void execute_one(share range, dice& random) {
  step task(range, kind::task);
  const task_options options = pick_options(range, random);
  if (random.one_in(8)) {
    if (!range.pool().try_execute(std::move(task), options)) {
      note_refusal(range, std::nullopt);
    }
  } else if (random.one_in(64)) {
    struct alignas(128) oversized {
      step body;
      std::array<char, detail::largest_block> padding{};
      void operator()() const { body(); }
    };
    offer(range, [&] { range.pool().execute(oversized{std::move(task)}, options); });
    return;
  } else {
    offer(range, [&] { range.pool().execute(std::move(task), options); });
  }
  // NOLINTNEXTLINE(bugprone-use-after-move): that is what is checked
  require(task.is_intact() == range.own().refused, "only a refused task is left untouched");
}

void operate(share range, dice& random) {
  const auto& choices = range.whole->operations;
  switch (choices[random.below(choices.size())]) {
    case feature::futures:
      use_future(range, random);
      break;
    case feature::fork_join:
      (range.size >= 2 ? fork_pieces : execute_one)(range, random);
      break;
    case feature::loops:
      loop_over_pieces(range, random);
      break;
    case feature::groups:
      run_group(range, random);
      break;
    case feature::strands:
      queue_in_strand(range, random);
      break;
    case feature::periodic:
      (random.one_in(8) ? tick_meanwhile : execute_one)(range, random);
      break;
    case feature::stop_tokens:
      (random.one_in(4) ? stop_running_task : execute_one)(range, random);
      break;
    case feature::blocking:
      block(range, random);
      break;
    case feature::unseen_blocking:
      block_unseen(range, random);
      break;
    case feature::second_pool:
      cross_over(range, random);
      break;
#ifdef SKUA_STRESS_ASIO
    case feature::asio:
      post_handlers(range, random);
      break;
#endif
    case feature::resizing:
      if (random.one_in(8)) {
        range.whole->resize(range.pool(), random);
      }
      [[fallthrough]];
    default:
      execute_one(range, random);
  }
}

void operate_on_all(share range) {
  if (range.size == 0) {
    return;
  }
  dice random(range.whole->seed, range.first);
  while (range.size != 0) {
    // Producers pause most, so that workers fall asleep and retire between their tasks.
    if (range.has(feature::pauses) && random.one_in(range.nested ? 32 : 2)) {
      pause(random);
    }
    operate(range.take_some(random), random);
    if (!range.nested && range.whole->is_stopping() && random.one_in(32)) {
      return;  // the rest would only be refused
    }
  }
}

void pause(dice& random) {
  std::this_thread::sleep_for(std::chrono::microseconds(random.magnitude(9)));
}

task_options pick_options(const share& range, dice& random) {
  return {range.has(feature::priorities) ? static_cast<priority>(random.below(3))
                                         : priority::normal};
}

void note_refusal(const share& range, std::optional<rejection> reason) {
  const pool_options& options = range.home().options;
  const bool may_be_full =
      options.capacity != unbounded && (!reason || options.when_full == when_full::reject);
  require(!range.inside, "a pool takes the children of its own tasks");
  require((reason != rejection::shut_down && may_be_full) ||
              (reason != rejection::full && range.whole->is_stopping()),
          "a pool refuses only when it is full or shut down");
  range.own().refused = true;
  range.home().more.refusals.add();
}

}  // namespace skua::stress

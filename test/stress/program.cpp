// A program's life: its plan, its producers, what the main thread does to disturb it, and its end.

#include "program.hpp"

#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <thread>

#include "memory/allocator.hpp"
#include "memory/depot.hpp"
#include "run.hpp"
#include "scheduler/scheduler.hpp"
#include "stalls.hpp"

namespace skua::stress {
namespace {

using std::chrono::microseconds;

constexpr std::uint32_t bit_of(feature one) { return 1U << static_cast<unsigned>(one); }

constexpr std::uint32_t slow_features =
    bit_of(feature::periodic) | bit_of(feature::stop_tokens) | bit_of(feature::blocking) |
    bit_of(feature::unseen_blocking) | bit_of(feature::resizing) | bit_of(feature::timers) |
    bit_of(feature::pauses);

void plan(program& whole, std::uint32_t scale, dice& random) {
  // Small programs are for races, of which each start and end has many. Large ones are for volume.
  const std::uint32_t most = 1U << scale;
  const std::uint32_t size =
      most > large_program ? random.between(most / 8, most) : 8 + random.magnitude(scale);
  whole.ledger.resize(size);
  const std::uint32_t rarity = random.between(2, 4);
  for (unsigned index = 0; index < static_cast<unsigned>(feature::count); ++index) {
    const auto each = static_cast<feature>(index);
    const bool is_variation = each >= feature::continuations;
    if (random.one_in(is_variation ? 2 : rarity) &&
        (size < large_program || (bit_of(each) & slow_features) == 0)) {
      whole.features |= bit_of(each);
      whole.operations.insert(whole.operations.end(), is_variation ? 0 : random.between(1, 4),
                              each);
    }
  }
  whole.operations.push_back(random.one_in(2) ? feature::execute : feature::futures);
  if (size >= large_program && !random.one_in(4)) {
    whole.operations.insert(whole.operations.end(), 8 * whole.operations.size(), feature::execute);
  }
  whole.largest_share = random.one_in(size < large_program ? 4 : 16) ? 4 : size;
  whole.throw_rarity = 2 + random.magnitude(5) + (size / 128);
  whole.end = random.one_in(size < large_program ? 2 : 4)
                  ? static_cast<ending>(random.between(1, 2))
                  : ending::when_done;
  whole.stopper = whole.end != ending::when_done ? random.below(size) : size;
}

std::size_t pick_size(const program& whole, dice& random) {
  // A task that blocks unseen keeps its worker, and needs another.
  return (whole.has(feature::unseen_blocking) ? 2 : 1) + random.magnitude(3);
}

/// Shared by a pool's callbacks, so it lives as long as any copy of them does.
struct hook_counts {
  tally threads_started;
  tally threads_stopped;
  tally tasks_started;
  tally tasks_ended;
};

void hear(const program& whole, const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const planned_error& planned) {
    planned.hear();
  } catch (const rejected_error&) {
    require(whole.is_stopping(), "only a pool that is shut down refuses a continuation");
  } catch (...) {
    require(false, "on_error gets only what was thrown");
  }
}

void open_venue(program& whole, venue& place, const std::shared_ptr<hook_counts>& counts,
                bool has_spares, dice& random) {
  pool_options& options = place.options;
  options.threads = pick_size(whole, random);
  if (random.one_in(2)) {
    options.min_threads = random.one_in(2) ? 0 : random.below(options.threads);
    options.keep_alive = microseconds(random.magnitude(11));
  }
  if (!has_spares) {
    options.max_spare_threads = random.below(2);
  }
  if (random.one_in(3)) {
    options.capacity = 1 + random.magnitude(5) + (whole.ledger.size() / large_program * 64);
    options.when_full = static_cast<when_full>(random.below(3));
  }
  if (random.one_in(2)) {
    options.spin = microseconds(random.magnitude(4));
  }
  pool_options hooked = options;
  if (random.one_in(4)) {
    hooked.on_thread_start = [counts](std::size_t) { counts->threads_started.add(); };
    hooked.on_thread_stop = [counts](std::size_t) { counts->threads_stopped.add(); };
  }
  if (random.one_in(8)) {
    hooked.before_task = [counts] { counts->tasks_started.add(); };
    hooked.after_task = [counts] { counts->tasks_ended.add(); };
  }
  hooked.on_error = [&whole, counts](const std::exception_ptr& error) { hear(whole, error); };
  place.in_order.emplace(place.pool.emplace(std::move(hooked)));
}

void record_a_moment(dice& random) {
  const auto path = std::filesystem::temp_directory_path() /
                    ("skua-stress-" + std::to_string(getpid()) + ".json");
  profiler recording(path.string());
  pause(random);
  require(recording.stop(), "the profiler writes its recording");
  std::filesystem::remove(path);
}

void pick_moment(dice& random) {
  if (random.one_in(2)) {
    pause(random);
  }
  if (!random.one_in(4)) {
    await_stall();
  }
}

void disturb(program& whole, thread_pool& pool, dice& random) {
  pick_moment(random);
  switch (random.below(6)) {
    case 0: {
      const std::uint64_t before = pool.stats().completed;
      require(pool.stats().completed >= before, "counts never fall while the pool is busy");
      break;
    }
    case 1:
      whole.resize(pool, random);
      break;
    case 2:
      // An idle worker does this a second after a burst, which is longer than a program lasts.
      detail::scheduler_of(pool).trim(nullptr);
      break;
    case 3:
      pool.wait_idle();
      break;
    case 4:
      if (random.one_in(16)) {
        record_a_moment(random);
      }
      break;
    default:
      require(!pool.await_termination(microseconds(random.magnitude(6))) || whole.is_stopping(),
              "a pool ends only after a shutdown");
  }
}

/// The pools end while their one producer stalls, so they may have nothing else to wait for.
void stop_under_a_producer(const share& all, dice& random) {
  const std::jthread producer([all, stalls_to_pass = random.magnitude(4)] {
    std::this_thread::sleep_for(microseconds(200));  // for the main thread to begin its wait
    volunteer(stalls_to_pass);
    operate_on_all(all);
  });
  await_volunteers_stall();
  all.whole->stop();
}

void produce(program& whole, dice& random) {
  const share all{&whole, 0, static_cast<std::uint32_t>(whole.ledger.size())};
  const bool may_stop = whole.end != ending::when_done && all.size < large_program;
  if (may_stop && random.one_in(2)) {
    stop_under_a_producer(all, random);
    return;
  }
  const std::uint32_t count = random.between(1, 4);
  std::vector<std::jthread> producers;
  producers.reserve(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    producers.emplace_back(operate_on_all, all.piece(index, count));
  }
  // A disturbance could wake a worker that skua forgot to, so half of the programs have none.
  for (std::uint32_t left = random.one_in(2) ? random.magnitude(4) : 0; left > 0; --left) {
    disturb(whole, *whole.venues[random.one_in(4) ? 1 : 0].pool, random);
  }
  if (may_stop && random.one_in(2)) {
    pick_moment(random);
    whole.stop();
  }
}

totals audit(program& whole) {
  const totals sum = audit_tasks(whole.ledger, whole.is_cancelling());
  for (std::uint8_t index = 0; venue& place : whole.venues) {
    audit_stats(whole.ledger, index++, place.more, place.pool->stats());
  }
  return sum;
}

totals finish(program& whole, dice& random) {
  // wait_idle() does not wait for timers, nor for what a shutdown is cancelling.
  if (random.one_in(2)) {
    for (venue& place : whole.venues) {
      place.pool->wait_idle();
    }
    if (!whole.has(feature::timers) && whole.end == ending::when_done) {
      audit(whole);
    }
  }
  whole.stopping.store(true, std::memory_order_relaxed);
  for (venue& place : whole.venues) {
    place.pool->shutdown();
    place.pool->await_termination();
    require(place.pool->stats().threads == 0, "a pool that has ended has no threads");
  }
  return audit(whole);
}

}  // namespace

void program::stop() {
  stopping.store(true, std::memory_order_relaxed);
  for (venue& place : venues) {
    if (end == ending::shutdown_now) {
      place.pool->shutdown_now();
    } else {
      place.pool->shutdown();
    }
  }
}

void program::resize(thread_pool& pool, dice& random) const {
  pool.resize(pick_size(*this, random));
}

totals run_program(std::uint64_t seed, std::uint32_t scale, std::atomic<bool>& alive) {
  dice random(seed, UINT64_MAX - 1);
  const auto counts = std::make_shared<hook_counts>();
  totals sum;
  {
    program whole{seed, alive};
    plan(whole, scale, random);
    const bool has_spares = !random.one_in(4);
    whole.waits.grant(has_spares ? 6 : 0);
    whole.unseen_waits.grant(1);
    for (venue& place : whole.venues) {
      open_venue(whole, place, counts, has_spares, random);
    }
    produce(whole, random);
    sum = finish(whole, random);
  }
  require(counts->threads_started.get() == counts->threads_stopped.get() &&
              counts->tasks_started.get() == counts->tasks_ended.get(),
          "hooks are called in pairs");
  require(counts.use_count() == 1, "nothing keeps a destroyed pool's callbacks");
  detail::trim_allocator();
  require(detail::mapped_bytes() == 0, "every pooled block is freed");
  return sum;
}

}  // namespace skua::stress

#pragma once

// A group's tasks: one deque for each thread that has taken part. They are the group's own, and not
// the scheduler's, so that a waiter can reach every task that has not started, whatever the other
// threads are blocked on.
//
// A waiter may free another thread's deque. So an owner touches its deque's memory only inside the
// adders' gate or the roster's, or while it has an unfinished task in hand.

#include <algorithm>
#include <array>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <skua/detail/runner.hpp>
#include <skua/detail/serial.hpp>
#include <skua/detail/work_deque.hpp>
#include <skua/task_group.hpp>
#include <span>
#include <utility>

#include "parallel/nested_work.hpp"
#include "scheduler/batches.hpp"
#include "scheduler/gate.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/seat.hpp"
#include "scheduler/spinner.hpp"
#include "scheduler/waiting.hpp"

namespace skua::detail {

// Pooled memory for a type that is aligned to cache lines. The block's address is kept before it.
struct pooled_lines {
  // NOLINTNEXTLINE(misc-new-delete-overloads): the sized delete below is its partner
  static void* operator new(std::size_t size) {
    auto* block = static_cast<char*>(pooled::operator new(size + cache_line));
    void* aligned = block + (cache_line - (reinterpret_cast<std::uintptr_t>(block) % cache_line));
    std::construct_at(static_cast<void**>(aligned) - 1, block);
    return aligned;
  }

  static void operator delete(void* aligned, std::size_t size) noexcept {
    pooled::operator delete(static_cast<void**>(aligned)[-1], size + cache_line);
  }
};

template <std::invocable Listener>
class group_queue {
 public:
  // Only its thread uses one, apart from stealing and reading the counters.
  struct shard : pooled_lines {
    shard(runner& thread, Listener on_shared) : tasks(on_shared), owner(&thread), running(thread) {}

    [[nodiscard]] bool is_running() const noexcept { return running.get().address != nullptr; }
    void end_adding() noexcept { gate<>::leave(adding); }

    work_deque<group_task, Listener, symmetric_sync, 16> tasks;
    alignas(cache_line) const runner* owner;
    shard* next = nullptr;
    alignas(cache_line) counter added;
    counter finished;
    task_frame running;
    bool catching_up = false;
    bool waits = false;  // so its thread is probably the producer, and has none to wait for
    gate<>::pass adding;
    shard* last_robbed = this;
    shard* last_in_turn = this;
  };

  explicit group_queue(Listener on_shared) noexcept : on_shared_(on_shared) {}
  group_queue(const group_queue&) = delete;
  group_queue& operator=(const group_queue&) = delete;

  ~group_queue() {
    for (shard* each = first(); each != nullptr;) {
      delete std::exchange(each, each->next);
    }
  }

  // As join(), before any other thread knows of the queue.
  shard& found(runner& thread) {
    auto* own = new shard(thread, on_shared_);
    first_.store(own, std::memory_order_relaxed);
    return *own;
  }

  shard& join(runner& thread) {
    if (recent.serial != serial_ || recent.own->owner != &thread) [[unlikely]] {
      recent = {serial_, &find_or_add(thread)};
    }
    return *recent.own;
  }

  // False while the queue shrinks. It may be called again before end_adding().
  [[nodiscard]] bool try_begin_adding(shard& own) noexcept { return adders_.try_enter(own.adding); }

  void begin_adding(shard& own) noexcept {
    while (!try_begin_adding(own)) [[unlikely]] {
      native_sync::yield();
    }
  }

  // For an adder. After this, its next push cannot throw.
  void reserve_one(shard& own) {
    own.tasks.reserve_one();
    note_size(own);
  }

  // Null only if every deque was seen empty. A thread that has no shard takes one task at a time.
  group_task* take(seat& here, shard* own) noexcept {
    group_task* next = own != nullptr ? own->tasks.pop() : nullptr;
    return next != nullptr ? next : steal(here, own);
  }

  // An old task from each shard in turn, so that tasks which add themselves again starve no others.
  group_task* take_out_of_turn(seat& here, shard* own) noexcept {
    group_task* next = nullptr;
    if (own != nullptr) {
      shard* victim = own->last_in_turn = after(*own->last_in_turn);
      next = victim == own ? pop_oldest(here, *own) : raid(here, *victim, own);
    }
    return next != nullptr ? next : take(here, own);
  }

  // Exact once all tasks have finished.
  [[nodiscard]] bool has_large_deque() const noexcept {
    return has_large_deque_.load(std::memory_order_relaxed);
  }

  // Frees the deques that a burst has left, unless there are tasks again.
  void shrink(seat& here) noexcept {
    if (!has_large_deque() || shrinking_.exchange(true, std::memory_order_acquire)) {
      return;
    }
    adders_.close();
    await_adders();  // first, as an adder may have to pass the roster's gate
    if (const roster::exclusive no_thieves(here.pool.seats); all_finished()) {
      for (shard* each = first(); each != nullptr; each = each->next) {
        if (is_large(*each)) {
          each->tasks.release_memory();
        }
      }
      has_large_deque_.store(false, std::memory_order_relaxed);
    }
    adders_.open();
    shrinking_.store(false, std::memory_order_release);
  }

  // A task can run, and lead to the group's end, before the call that added it has returned.
  void await_adders() const noexcept {
    for (const shard* each = first(); each != nullptr; each = each->next) {
      gate<>::await_exit(each->adding);
    }
  }

  template <std::predicate<const shard&> Test>
  [[nodiscard]] bool any_running(Test test) const noexcept {
    const shard* each = first();
    while (each != nullptr && !(each->is_running() && test(*each))) {
      each = each->next;
    }
    return each != nullptr;
  }

  [[nodiscard]] bool empty() const noexcept {
    const shard* each = first();
    while (each != nullptr && each->tasks.empty()) {
      each = each->next;
    }
    return each == nullptr;
  }

  // A task is added before it is finished, so the finished ones are counted first.
  [[nodiscard]] bool all_finished() const noexcept {
    std::uint64_t unfinished = 0 - finished_without_shard.load();
    for (const shard* each = first(); each != nullptr; each = each->next) {
      unfinished -= each->finished.get();
    }
    for (const shard* each = first(); each != nullptr; each = each->next) {
      unfinished += each->added.get();
    }
    return unfinished == 0;
  }

  std::atomic<std::uint64_t> finished_without_shard{0};

 private:
  // A deque with more slots than this counts as a burst's memory.
  static constexpr std::size_t largest_kept_deque = 65'536;

  // Spares a thread the walk to its shard. A group's address can recur, so it goes by a serial.
  struct last_joined {
    std::uint64_t serial;
    shard* own;
  };
  static inline constinit thread_local last_joined recent{};

  static bool is_large(const shard& own) noexcept {
    return own.tasks.capacity() > largest_kept_deque;
  }

  void note_size(const shard& own) noexcept {
    if (is_large(own) && !has_large_deque()) [[unlikely]] {
      has_large_deque_.store(true, std::memory_order_relaxed);
    }
  }

  [[nodiscard]] shard* first() const noexcept { return first_.load(); }

  [[nodiscard]] shard* after(const shard& one) const noexcept {
    return one.next != nullptr ? one.next : first();
  }

  [[gnu::noinline]] shard& find_or_add(runner& thread) {
    shard* own = first();
    while (own != nullptr && own->owner != &thread) {
      own = own->next;
    }
    if (own == nullptr) {
      own = new shard(thread, on_shared_);
      own->next = first();
      while (!first_.compare_exchange_weak(own->next, own)) {
      }
    }
    return *own;
  }

  [[gnu::noinline]] group_task* steal(seat& here, shard* own) noexcept {
    if (own != nullptr && std::exchange(own->catching_up, false) && !own->waits) {
      let_batch_form();
    }
    // Shared tasks come first, as a look at a private end takes its line from the owner.
    group_task* next = go_round(own, [&](shard& victim) { return rob(here, victim, own); });
    while (next == nullptr && !empty()) {
      next = go_round(own, [&](shard& victim) { return raid(here, victim, own); });
      if (next == nullptr) {
        native_sync::yield();
      }
    }
    return next;
  }

  // Each thief starts where it last had luck, so that they do not all meet at one victim.
  template <std::invocable<shard&> Rob>
  group_task* go_round(shard* own, Rob rob_one) noexcept {
    shard* const start = own != nullptr ? own->last_robbed : first();
    for (shard* victim = start; victim != nullptr;) {
      if (group_task* next = victim != own ? rob_one(*victim) : nullptr) {
        if (own != nullptr) {
          own->last_robbed = victim;
        }
        return next;
      }
      victim = after(*victim) != start ? after(*victim) : nullptr;
    }
    return nullptr;
  }

  static group_task* pop_oldest(seat& here, shard& own) noexcept {
    const roster::reading inside(here.pool.seats, &here);
    return own.tasks.pop_oldest();
  }

  group_task* raid(seat& here, shard& victim, shard* own) noexcept {
    victim.tasks.raid();
    return rob(here, victim, own);
  }

  group_task* rob(seat& here, shard& victim, shard* own) noexcept {
    const std::size_t wanted = std::min(victim.tasks.stealable(), largest_batch);
    if (wanted == 0) {
      return nullptr;
    }
    std::array<group_task*, largest_batch> buffer;
    std::span loot = std::span(buffer).first(wanted);
    auto* const kept = own != nullptr ? &own->tasks : nullptr;
    {
      const roster::reading inside(here.pool.seats, &here);
      loot = room_in(kept, loot);
      loot = loot.first(victim.tasks.steal(loot).count);
      if (own != nullptr) {
        own->catching_up = loot.size() < largest_batch / 2;
        note_size(*own);
      }
    }
    // Oldest first, which frees the blocks in the order of their addresses, and keeps them so.
    return keep_in_order(kept, loot);
  }

  const std::uint64_t serial_ = new_serial();
  std::atomic<shard*> first_{nullptr};
  Listener on_shared_;
  gate<> adders_;
  std::atomic<bool> has_large_deque_{false};
  std::atomic<bool> shrinking_{false};
};

}  // namespace skua::detail

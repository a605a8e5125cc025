#pragma once

// A group's tasks: one deque for each thread that has taken part. They are the group's own, and not
// the scheduler's, so that a waiter can reach every task that has not started, whatever the other
// threads are blocked on.

#include <array>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <skua/detail/runner.hpp>
#include <skua/detail/work_deque.hpp>
#include <skua/task_group.hpp>
#include <utility>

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
    shard(const runner& thread, Listener on_shared) : tasks(on_shared), owner(&thread) {}

    work_deque<group_task, Listener, symmetric_sync, 16> tasks;
    const runner* owner;
    shard* next = nullptr;
    alignas(cache_line) counter added;
    counter finished;
    unsigned running = 0;  // the group's tasks on this thread's stack
    bool catching_up = false;
    bool waits = false;  // so its thread is probably the producer, and has none to wait for
    std::atomic<bool> adding{false};
    shard* last_robbed = nullptr;
  };

  explicit group_queue(Listener on_shared) noexcept : on_shared_(on_shared) {}
  group_queue(const group_queue&) = delete;
  group_queue& operator=(const group_queue&) = delete;

  ~group_queue() {
    for (shard* each = first(); each != nullptr;) {
      delete std::exchange(each, each->next);
    }
  }

  [[nodiscard]] shard* find(const runner& thread) const noexcept {
    shard* each = first();
    while (each != nullptr && each->owner != &thread) {
      each = each->next;
    }
    return each;
  }

  shard& join(const runner& thread) {
    shard* own = find(thread);
    if (own == nullptr) {
      own = new shard(thread, on_shared_);
      own->next = first();
      while (!first_.compare_exchange_weak(own->next, own)) {
      }
    }
    return *own;
  }

  // Null only if every deque was seen empty. A thread that has no shard takes one task at a time.
  group_task* take(shard* own) noexcept {
    if (group_task* next = own != nullptr ? own->tasks.pop() : nullptr) {
      return next;
    }
    if (own != nullptr && std::exchange(own->catching_up, false) && !own->waits) {
      let_batch_form();
    }
    while (!empty()) {
      for (shard* victim = first(); victim != nullptr; victim = victim->next) {
        if (group_task* next = victim != own ? rob(*victim, own) : nullptr) {
          return next;
        }
      }
      native_sync::yield();
    }
    return nullptr;
  }

  // An old task from each shard in turn, so that tasks which add themselves again starve no others.
  group_task* take_out_of_turn(shard* own) noexcept {
    group_task* next = nullptr;
    if (own != nullptr) {
      shard*& victim = own->last_robbed;
      victim = victim != nullptr && victim->next != nullptr ? victim->next : first();
      next = victim == own ? own->tasks.pop_oldest() : rob(*victim, own);
    }
    return next != nullptr ? next : take(own);
  }

  // A task can run, and lead to the group's end, before the call that added it has returned.
  void await_adders() const noexcept {
    for (const shard* each = first(); each != nullptr; each = each->next) {
      while (each->adding.load(std::memory_order_acquire)) {
        native_sync::yield();
      }
    }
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
  [[nodiscard]] shard* first() const noexcept { return first_.load(); }

  static group_task* rob(shard& victim, shard* own) noexcept {
    if (victim.tasks.empty()) {
      return nullptr;
    }
    std::array<group_task*, largest_batch> loot;
    const std::size_t room =
        own != nullptr && own->tasks.try_reserve(loot.size()) ? loot.size() : 1;
    victim.tasks.raid();
    const std::size_t count = victim.tasks.steal(std::span(loot).first(room)).count;
    if (count > 1) {
      own->tasks.push_reserved(std::span(loot).first(count - 1));
    }
    if (own != nullptr) {
      own->catching_up = count < room / 2;
    }
    return count != 0 ? loot[count - 1] : nullptr;
  }

  std::atomic<shard*> first_{nullptr};
  Listener on_shared_;
};

}  // namespace skua::detail

#pragma once

// A strand's tasks: a stack that any thread pushes to, and a list that its runner fills by taking
// the whole stack and reversing it.
//
// Invariant: the strand has one runner, or is idle and empty. Whoever pushes to an idle strand
// becomes the runner, and may hand that on. Each runner sees what the last one did.

#include <atomic>
#include <concepts>
#include <skua/detail/sync.hpp>
#include <utility>

namespace skua::detail {

// `Link` has a member `next` that holds a Link*.
template <class Link, class Sync = native_sync>
class strand_list {
 public:
  // ---- Any thread ----

  // True if the caller is now the runner.
  [[nodiscard]] bool push(Link* added) noexcept {
    Link* top = top_.load(std::memory_order_relaxed);
    do {
      added->next = top != busy() ? top : nullptr;
      // Release publishes the link. Acquire, with try_to_rest(): the last runner's effects.
    } while (!top_.compare_exchange_weak(top, added, std::memory_order_acq_rel,
                                         std::memory_order_relaxed));
    return top == nullptr;
  }

  // ---- The runner ----

  // A hint that try_to_rest() will succeed. After false, pop() has a link.
  [[nodiscard]] bool looks_empty() const noexcept {
    return ready_ == nullptr && top_.load(std::memory_order_relaxed) == busy();
  }

  // For a list that looked empty. True if the strand is now idle; otherwise pop() has a link.
  [[nodiscard]] bool try_to_rest() noexcept { return try_to_rest_at(busy()); }

  // For a runner that has popped nothing. True if its link was alone, and the strand is now idle.
  [[nodiscard]] bool try_to_take_back(Link* pushed) noexcept { return try_to_rest_at(pushed); }

  // The oldest link, which is now the caller's.
  [[nodiscard]] Link* pop() noexcept {
    if (ready_ == nullptr) {
      for (Link* top = top_.exchange(busy(), std::memory_order_acquire); top != nullptr;) {
        Link* older = top->next;
        top->next = ready_;
        ready_ = std::exchange(top, older);
      }
    }
    Link* oldest = ready_;
    ready_ = static_cast<Link*>(oldest->next);
    return oldest;
  }

  // ---- A thread that keeps the runner from pop() and try_to_take_back() ----

  template <std::invocable<const Link&> Visit>
  void for_each(Visit visit) const {
    // Acquire, with push().
    for (const Link* each : {ready_, top_.load(std::memory_order_acquire)}) {
      for (; each != nullptr && each != busy(); each = each->next) {
        visit(*each);
      }
    }
  }

 private:
  // On top of an empty stack while there is a runner. Null there means that the strand is idle.
  Link* busy() const noexcept { return &busy_; }

  bool try_to_rest_at(Link* top) noexcept {
    return top_.compare_exchange_strong(top, nullptr, std::memory_order_release,
                                        std::memory_order_relaxed);
  }

  Link* ready_ = nullptr;
  alignas(cache_line) Sync::template atomic<Link*> top_{nullptr};
  mutable Link busy_;
};

}  // namespace skua::detail

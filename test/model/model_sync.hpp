#pragma once

// Relacy's primitives, in the shapes that the shipped code expects.

#include <array>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <skua/duration.hpp>

#include "checker.hpp"
#include "relacy.hpp"
#include "weakening.hpp"

namespace skua::model {

// Spans one atomic operation.
class step {
 public:
  step() {
    if (!may_preempt()) {
      unbroken_.emplace(rl::ctx());
    }
  }

 private:
  std::optional<rl::preemption_disabler> unbroken_;
};

// It has no operators, as they could not tell where they were called from.
template <class T>
class atomic {
 public:
  using order = std::memory_order;

  atomic(T value = {}, location where = location::current()) {
    store(value, order::relaxed, where);
  }

  T load(order how = order::seq_cst, location where = location::current()) const {
    const step one;
    return value_.load(convert(left_of(how, order::acquire, where)), info(where));
  }

  void store(T value, order how = order::seq_cst, location where = location::current()) {
    const step one;
    value_.store(value, convert(left_of(how, order::release, where)), info(where));
  }

  T exchange(T value, order how = order::seq_cst, location where = location::current()) {
    return modify<rl::rmw_type_swap>(value, how, where);
  }

  T fetch_add(T value, order how = order::seq_cst, location where = location::current()) {
    return modify<rl::rmw_type_add>(value, how, where);
  }

  T fetch_sub(T value, order how = order::seq_cst, location where = location::current()) {
    return modify<rl::rmw_type_sub>(value, how, where);
  }

  T fetch_or(T bits, order how = order::seq_cst, location where = location::current()) {
    return modify<rl::rmw_type_or>(bits, how, where);
  }

  T fetch_and(T bits, order how = order::seq_cst, location where = location::current()) {
    return modify<rl::rmw_type_and>(bits, how, where);
  }

  bool compare_exchange_strong(T& seen, T next, order success = order::seq_cst,
                               std::optional<order> failure = {},
                               location where = location::current()) {
    return compare_exchange<false>(seen, next, success, failure, where);
  }

  bool compare_exchange_weak(T& seen, T next, order success = order::seq_cst,
                             std::optional<order> failure = {},
                             location where = location::current()) {
    // A search of every execution would begin with the one in which it fails for ever.
    return is_sampling() ? compare_exchange<true>(seen, next, success, failure, where)
                         : compare_exchange<false>(seen, next, success, failure, where);
  }

  // The newest value, read from outside the memory model.
  [[nodiscard]] T peek() const { return value_.debug_value(); }

 private:
  static order left_of(order how, order next_strongest, location where) {
    return how == order::seq_cst ? remainder_of_seq_cst(next_strongest, where) : how;
  }

  static rl::memory_order convert(order how) {
    constexpr std::array orders{rl::mo_relaxed, rl::mo_consume, rl::mo_acquire,
                                rl::mo_release, rl::mo_acq_rel, rl::mo_seq_cst};
    return orders[static_cast<std::size_t>(how)];
  }

  template <rl::rmw_type_e Operation>
  T modify(T operand, order how, location where) {
    const step one;
    return value_.rmw(rl::rmw_type_t<Operation>(), operand,
                      convert(left_of(how, order::acq_rel, where)), info(where));
  }

  template <bool Weak>
  bool compare_exchange(T& seen, T next, order success, std::optional<order> failure,
                        location where) {
    success = left_of(success, order::acq_rel, where);
    const order implied = success == order::release ? order::relaxed : success;
    const step one;
    if (value_.compare_exchange(rl::bool_t<Weak>(), seen, next, convert(success), rl::mo_relaxed,
                                info(where))) {
      return true;
    }
    // Relacy refuses a failure's order that weakening has left the stronger. This reads the same
    // store again.
    if (failure.value_or(implied) != order::relaxed) {
      const rl::preemption_disabler unbroken(rl::ctx());
      seen = value_.load(rl::mo_acquire, info(where));
    }
    return false;
  }

  rl::atomic<T> value_;
};

// Ordinary data: two accesses that nothing orders are reported as a race.
template <class T>
class basic_plain {
 public:
  void write(T value, location where = location::current()) { value_(info(where)) = value; }
  T read(location where = location::current()) const { return value_(info(where)); }

  // For the shipped code, which takes this for a T.
  basic_plain& operator=(T value) {
    write(value);
    return *this;
  }
  operator T() const { return read(); }

 private:
  rl::var<T> value_;
};

using plain = basic_plain<int>;

class mutex {
 public:
  void lock(location where = location::current()) { mutex_.lock(info(where)); }
  void unlock(location where = location::current()) { mutex_.unlock(info(where)); }

 private:
  rl::mutex mutex_;
};

enum class timeout : bool { passed, never };

// As platform::semaphore. A deadline that may pass at any time may as well have passed.
class semaphore {
 public:
  void release() {
    released_.exchange(true, std::memory_order::release);
    bed_.wake();
  }

  void acquire_until(timeout limit) {
    if (limit == timeout::never && !released_.peek()) {
      bed_.sleep();
    }
    released_.exchange(false, std::memory_order::acquire);
  }

 private:
  atomic<bool> released_;
  bed bed_;
};

// In place of native_sync, and of the seams that derive from it.
struct model_sync {
  template <class T>
  using atomic = model::atomic<T>;

  static void light_fence(location where = location::current()) {
    if (in_force({effect::light_fence, where}) && fences_in_use() == fences::full) {
      fence(where);
    }
  }

  static void heavy_fence(location where = location::current()) {
    if (!in_force({effect::heavy_fence, where})) {
      return;
    }
    fence(where);
    if (fences_in_use() == fences::heavy) {
      rl::systemwide_fence(info(where));
    }
  }

  static void full_fence(location where = location::current()) {
    if (in_force({effect::full_fence, where})) {
      fence(where);
    }
  }

  // A futex orders no memory here. A deadline that may pass at any time may as well have passed.
  static void sleep_on(const atomic<std::uint32_t>& word, std::uint32_t expected,
                       detail::deadline limit) {
    word.load(std::memory_order::relaxed);  // lets other threads in before the comparison
    if (limit == detail::never && word.peek() == expected) {
      expect(sleep_at(&word), "every sleeper is woken");
    }
  }

  static void wake_all_on(const atomic<std::uint32_t>* word) { wake_all_at(word); }

  // One look stands for the whole spin.
  template <std::predicate Ready, std::predicate Sleep>
  static void wait(Ready ready, Sleep sleep) {
    for (bool over = ready(); !over;) {
      over = sleep();
    }
  }

  static void yield(location where = location::current()) { rl::yield(1, info(where)); }

  // Relacy's own heap would double the executions at each free.
  static void* allocate(std::size_t size) { return std::malloc(size); }
  static void deallocate(void* memory, std::size_t /*size*/) { std::free(memory); }

 private:
  static void fence(location where) {
    const step one;
    rl::atomic_thread_fence(rl::mo_seq_cst, info(where));
  }
};

}  // namespace skua::model

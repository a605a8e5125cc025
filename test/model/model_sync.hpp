#pragma once

// Relacy's primitives, in the shapes that the shipped code expects.

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <optional>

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

template <class T>
class atomic {
 public:
  using order = std::memory_order;

  atomic(T value = {}, location where = location::current()) {
    store(value, order::relaxed, where);
  }

  T load(order how = order::seq_cst, location where = location::current()) const {
    const step one;
    return value_.load(convert(how), info(where));
  }

  void store(T value, order how = order::seq_cst, location where = location::current()) {
    const step one;
    value_.store(value, convert(how), info(where));
  }

  T exchange(T value, order how, location where = location::current()) {
    return modify<rl::rmw_type_swap>(value, how, where);
  }

  T fetch_add(T value, order how = order::seq_cst, location where = location::current()) {
    return modify<rl::rmw_type_add>(value, how, where);
  }

  T fetch_or(T bits, order how, location where = location::current()) {
    return modify<rl::rmw_type_or>(bits, how, where);
  }

  T fetch_and(T bits, order how, location where = location::current()) {
    return modify<rl::rmw_type_and>(bits, how, where);
  }

  bool compare_exchange_strong(T& seen, T next, order success, order failure,
                               location where = location::current()) {
    return compare_exchange<false>(seen, next, success, failure, where);
  }

  bool compare_exchange_weak(T& seen, T next, order success, order failure,
                             location where = location::current()) {
    return compare_exchange<true>(seen, next, success, failure, where);
  }

  // The newest value, read from outside the memory model.
  [[nodiscard]] T peek() const { return value_.debug_value(); }

 private:
  static rl::memory_order convert(order how) {
    constexpr std::array orders{rl::mo_relaxed, rl::mo_consume, rl::mo_acquire,
                                rl::mo_release, rl::mo_acq_rel, rl::mo_seq_cst};
    return orders[static_cast<std::size_t>(how)];
  }

  template <rl::rmw_type_e Operation>
  T modify(T operand, order how, location where) {
    const step one;
    return value_.rmw(rl::rmw_type_t<Operation>(), operand, convert(how), info(where));
  }

  template <bool Weak>
  bool compare_exchange(T& seen, T next, order success, order failure, location where) {
    const step one;
    return value_.compare_exchange(rl::bool_t<Weak>(), seen, next, convert(success),
                                   convert(failure), info(where));
  }

  rl::atomic<T> value_;
};

// Ordinary data: two accesses that nothing orders are reported as a race.
class plain {
 public:
  void write(int value, location where = location::current()) { value_(info(where)) = value; }
  int read(location where = location::current()) const { return value_(info(where)); }

 private:
  rl::var<int> value_;
};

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

// In place of native_sync.
struct model_sync {
  template <class T>
  using atomic = model::atomic<T>;

  static void light_fence(site where = site::here()) {
    if (in_force({effect::light_fence, where}) && fences_in_use() == fences::full) {
      full_fence(where);
    }
  }

  static void heavy_fence(site where = site::here()) {
    if (!in_force({effect::heavy_fence, where})) {
      return;
    }
    full_fence(where);
    if (fences_in_use() == fences::heavy) {
      rl::systemwide_fence({"", where.file, where.line});
    }
  }

  static void yield(location where = location::current()) { rl::yield(1, info(where)); }

  // Relacy's own heap would double the executions at each free.
  static void* allocate(std::size_t size) { return std::malloc(size); }
  static void deallocate(void* memory, std::size_t /*size*/) { std::free(memory); }

 private:
  static void full_fence(site where) {
    const step one;
    rl::atomic_thread_fence(rl::mo_seq_cst, {"", where.file, where.line});
  }
};

}  // namespace skua::model

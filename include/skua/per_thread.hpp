#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <new>
#include <skua/detail/callable.hpp>
#include <skua/detail/export.hpp>
#include <skua/detail/serial.hpp>
#include <skua/detail/sync.hpp>
#include <type_traits>
#include <unordered_map>
#include <utility>

namespace skua {
namespace detail {

// As new_serial(), but consecutive, so that neighbours get different entries below.
SKUA_API std::uint64_t new_local_owner() noexcept;

// The calling thread's memory of where its value is in one per_thread. Several share each entry.
struct recent_local {
  std::uint64_t owner = 0;
  void* value = nullptr;
};

SKUA_API recent_local& recent_local_for(std::uint64_t owner) noexcept;

// Keeps each thread's value on cache lines of its own.
template <class T>
struct apart_allocator {
  using value_type = T;
  static constexpr std::align_val_t alignment{alignof(T) > cache_line ? alignof(T) : cache_line};

  apart_allocator() = default;
  template <class U>
  apart_allocator(const apart_allocator<U>& /*other*/) noexcept {}

  T* allocate(std::size_t count) {
    const std::size_t lines = ((count * sizeof(T)) + cache_line - 1) / cache_line;
    return static_cast<T*>(::operator new(lines * cache_line, alignment));
  }
  void deallocate(T* memory, std::size_t /*count*/) noexcept {
    ::operator delete(memory, alignment);
  }

  bool operator==(const apart_allocator&) const = default;
};

}  // namespace detail

// One T for each thread that asks. Any thread may call local() at any time; call the rest only
// while none does. Values stay when their threads end.
//
// A waiting thread runs only the work that it waits for, so a value is safe to keep across a
// nested loop that does not itself use it.
template <class T>
class per_thread {
 public:
  per_thread()
    requires std::default_initializable<T>
      : add_([](values& to) { to.emplace_back(); }) {}

  // Each value starts as a copy of this one.
  explicit per_thread(T first)
    requires std::copy_constructible<T>
      : add_([first = std::move(first)](values& to) { to.push_back(first); }) {}

  // Each value is made by this function, on its own thread.
  template <std::invocable Make>
    requires(std::convertible_to<std::invoke_result_t<Make&>, T> && !std::same_as<Make, T>)
  explicit per_thread(Make make) : add_([make](values& to) mutable { to.emplace_back(make()); }) {
    detail::require_target(make);
  }

  T& local() {
    const detail::recent_local& recent = detail::recent_local_for(serial_);
    return recent.owner == serial_ ? *static_cast<T*>(recent.value) : find_local();
  }

  [[nodiscard]] auto begin() noexcept { return values_.begin(); }
  [[nodiscard]] auto end() noexcept { return values_.end(); }
  [[nodiscard]] auto begin() const noexcept { return values_.begin(); }
  [[nodiscard]] auto end() const noexcept { return values_.end(); }
  [[nodiscard]] std::size_t size() const noexcept { return values_.size(); }
  [[nodiscard]] bool empty() const noexcept { return values_.empty(); }

  void clear() noexcept {
    serial_ = detail::new_local_owner();
    by_thread_.clear();
    values_.clear();
  }

 private:
  using values = std::list<T, detail::apart_allocator<T>>;

  [[gnu::noinline]] T& find_local() {
    std::unique_lock lock(mutex_);
    T*& own = by_thread_[detail::thread_serial()];
    if (own == nullptr) {
      lock.unlock();
      values made;
      add_(made);
      lock.lock();
      own = std::addressof(made.back());
      values_.splice(values_.end(), made);
    }
    detail::recent_local_for(serial_) = {serial_, own};
    return *own;
  }

  std::function<void(values&)> add_;
  std::uint64_t serial_ = detail::new_local_owner();
  std::mutex mutex_;  // guards the rest
  std::unordered_map<std::uint64_t, T*> by_thread_;
  values values_;
};

}  // namespace skua

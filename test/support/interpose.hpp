#pragma once

// Lets a test watch, or refuse, the process's calls for locks, memory and threads. This header
// replaces functions of the C library, so only one file of an executable may include it.

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>

#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <new>

#include "support/sanitizers.hpp"

namespace skua::test {

enum class system_call { lock, allocate, create_thread };

/// While one is alive, its observer hears of each call on any thread, and says if it may succeed.
/// A lock always succeeds.
class interposition {
 public:
  using observer = bool (*)(system_call);

  explicit interposition(observer observe) { current = observe; }
  interposition(const interposition&) = delete;
  interposition& operator=(const interposition&) = delete;
  ~interposition() { current = nullptr; }

  static bool allows(system_call call) {
    const observer observe = current.load(std::memory_order_relaxed);
    return observe == nullptr || observe(call);
  }

 private:
  static inline std::atomic<observer> current{nullptr};
};

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

inline bool may_allocate() {
  const bool allowed = interposition::allows(system_call::allocate);
  if (!allowed) {
    errno = ENOMEM;
  }
  return allowed;
}

}  // namespace skua::test

// Replacements cannot be inline, and the C library's parameter names are reserved.
// NOLINTBEGIN(misc-definitions-in-headers, readability-inconsistent-declaration-parameter-name)
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

using thread_creator = int(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);

#ifdef SKUA_TEST_SANITIZED
thread_creator __interceptor_pthread_create;
#endif

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                   void* argument) noexcept {
#ifdef SKUA_TEST_SANITIZED
  auto* const create = __interceptor_pthread_create;
#else
  static auto* const create = skua::test::original<thread_creator>("pthread_create");
#endif
  return skua::test::interposition::allows(skua::test::system_call::create_thread)
             ? create(thread, attributes, start, argument)
             : EAGAIN;
}

#ifndef SKUA_TEST_SANITIZED
void* __libc_malloc(std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);

void* malloc(std::size_t size) noexcept {
  return skua::test::may_allocate() ? __libc_malloc(size) : nullptr;
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return skua::test::may_allocate() ? __libc_memalign(alignment, size) : nullptr;
}

void* mmap(void* address, std::size_t size, int protection, int flags, int file,
           off_t offset) noexcept {
  static auto* const map = skua::test::original<void*(void*, size_t, int, int, int, off_t)>("mmap");
  return skua::test::may_allocate() ? map(address, size, protection, flags, file, offset)
                                    : MAP_FAILED;
}

int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  static auto* const lock = skua::test::original<int(pthread_mutex_t*)>("pthread_mutex_lock");
  skua::test::interposition::allows(skua::test::system_call::lock);
  return lock(mutex);
}
#endif

}  // extern "C"

#if defined(SKUA_TEST_SANITIZED) && !defined(SKUA_TEST_THREAD_SANITIZER)
// AddressSanitizer keeps malloc. Its nothrow forms do the work, so that its delete matches.
void* operator new(std::size_t size) {
  return skua::test::may_allocate() ? operator new(size, std::nothrow) : throw std::bad_alloc();
}

void* operator new(std::size_t size, std::align_val_t alignment) {
  return skua::test::may_allocate() ? operator new(size, alignment, std::nothrow)
                                    : throw std::bad_alloc();
}
#endif
// NOLINTEND(readability-identifier-naming)
// NOLINTEND(misc-definitions-in-headers, readability-inconsistent-declaration-parameter-name)

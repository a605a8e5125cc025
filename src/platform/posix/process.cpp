#include "platform/process.hpp"

#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <new>

#include "platform/thread.hpp"

namespace skua::platform {

std::uint32_t process_id() noexcept { return static_cast<std::uint32_t>(getpid()); }

#ifdef __linux__
std::string program_name() { return program_invocation_short_name; }

const char* trusted_variable(const char* name) noexcept { return secure_getenv(name); }
#else
std::string program_name() { return getprogname(); }

const char* trusted_variable(const char* name) noexcept {
  return issetugid() != 0 ? nullptr : std::getenv(name);
}
#endif

void with_signals_blocked(const std::function<void()>& start) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const auto restore = [](const sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); };
  const std::unique_ptr<sigset_t, decltype(restore)> restorer(&before, restore);
  start();
}

void on_fork(void (*before)(), void (*parent)(), void (*child)()) {
  if (pthread_atfork(before, parent, child) != 0) {
    throw std::bad_alloc();
  }
}

}  // namespace skua::platform

#include "platform/thread.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <system_error>

#include "platform/launch.hpp"

namespace skua::platform {
namespace {

// glibc rounds a stack's size down, and macOS refuses one that is not in whole pages.
std::size_t whole_pages(std::size_t size) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return std::max(size, size + (page - 1)) / page * page;
}

// POSIX has no thread names. macOS lets a thread name only itself.
void set_name([[maybe_unused]] pthread_t handle, [[maybe_unused]] const std::string& name) {
#if defined(__linux__) || defined(__FreeBSD__)
  pthread_setname_np(handle, name.c_str());
#elif defined(__APPLE__)
  if (pthread_equal(handle, pthread_self()) != 0) {
    pthread_setname_np(name.c_str());
  }
#endif
}

void* run_launch(void* argument) {
  const std::unique_ptr<launch> plan(static_cast<launch*>(argument));
  set_name(pthread_self(), plan->name);
  plan->run();
  return nullptr;
}

}  // namespace

constinit const std::size_t longest_thread_name = 15;

std::uintptr_t start_thread(std::unique_ptr<launch> plan) {
  const std::string name = plan->name;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  int error = plan->stack_size != 0
                  ? pthread_attr_setstacksize(&attributes, whole_pages(plan->stack_size))
                  : pthread_attr_getstacksize(&attributes, &plan->stack_size);
  pthread_t handle{};
  if (error == 0) {
    error = pthread_create(&handle, &attributes, run_launch, plan.get());
  }
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), launch_failure);
  }
  static_cast<void>(plan.release());  // the thread owns it
  // Named from both sides, so that neither can see it without its name.
  set_name(handle, name);
  return std::bit_cast<std::uintptr_t>(handle);
}

void join_thread(std::uintptr_t handle) noexcept {
  pthread_join(std::bit_cast<pthread_t>(handle), nullptr);
}

void detach_thread(std::uintptr_t handle) noexcept {
  pthread_detach(std::bit_cast<pthread_t>(handle));
}

std::size_t smallest_stack() noexcept { return static_cast<std::size_t>(PTHREAD_STACK_MIN); }

}  // namespace skua::platform

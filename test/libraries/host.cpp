// usage: skua-host local|global|apart OWNER USER
//        skua-host unload OWNER [LIBRARY_THAT_STAYS]

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <string_view>
#include <thread>

#include "plugin.hpp"

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name
#define FIND(library, function) reinterpret_cast<decltype(&function)>(dlsym(library, #function))

namespace {

void* load(const char* path, int scope) {
  void* library = dlopen(path, RTLD_NOW | scope);
  check(library != nullptr);
  return library;
}

void share_a_pool(std::string_view scenario, const char* owner_path, const char* user_path) {
  // Libraries that a program links to are global.
  const int scope = scenario == "global" ? RTLD_GLOBAL : RTLD_LOCAL;
  void* owner = load(owner_path, scope);
  void* user = load(user_path, scope);
  skua::thread_pool* pool = FIND(owner, make_pool)();
  (scenario == "apart" ? FIND(user, expect_to_be_refused) : FIND(user, use_every_feature))(pool);
  FIND(owner, run_a_task)(pool);
  FIND(owner, destroy_pool)(pool);
}

void unload_before_a_guest_ends(const char* path) {
  void* owner = load(path, RTLD_LOCAL);
  skua::thread_pool* pool = FIND(owner, make_pool)();
  std::promise<void> used;
  std::promise<void> unloaded;
  std::thread guest([&] {
    FIND(owner, run_a_task)(pool);
    used.set_value();
    unloaded.get_future().wait();
  });
  FIND(owner, run_a_task)(pool);
  used.get_future().wait();
  FIND(owner, destroy_pool)(pool);
  check(dlclose(owner) == 0 && dlopen(path, RTLD_NOW | RTLD_NOLOAD) == nullptr);
  unloaded.set_value();
  guest.join();

  // No handler for forks may be left behind either.
  const pid_t child = fork();
  if (child == 0) {
    _exit(0);
  }
  int status = 0;
  check(waitpid(child, &status, 0) == child && status == 0);
}

}  // namespace

int main(int count, char** arguments) {
  check(count >= 3);
  if (const std::string_view scenario = arguments[1]; scenario != "unload") {
    check(count == 4);
    share_a_pool(scenario, arguments[2], arguments[3]);
    return 0;
  }
  if (count == 4) {
    load(arguments[3], RTLD_LOCAL);
  }
  for (int round = 0; round < 3; ++round) {
    unload_before_a_guest_ends(arguments[2]);
  }
}

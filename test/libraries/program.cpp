// usage: skua-program USER
// A program that holds a static skua hands its pool to a plugin that holds another.

#include <dlfcn.h>

#include <skua/thread_pool.hpp>

#include "plugin.hpp"

int main(int argc, char** argv) {
  check(argc == 2);
  void* plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  check(plugin != nullptr);
  skua::thread_pool pool({.threads = 1, .capacity = 1});
  reinterpret_cast<decltype(&use_every_feature)>(dlsym(plugin, "use_every_feature"))(&pool);
}

// The program that the tests record. It knows nothing of the profiler. An argument is a shell
// command, which it runs while its pool lives.

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <skua/thread_pool.hpp>

int main(int argc, char** argv) {
  // A relative path for the recording must survive this.
  std::filesystem::current_path("..");
  skua::thread_pool pool({.threads = 2, .name = "subject"});
  for (int task = 0; task < 100; ++task) {
    pool.execute([] {}, {.name = "\"</script>\x1b\xff"});
  }
  pool.wait_idle();
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the workers are idle.
  if (argc > 1 && std::system(argv[1]) == -1) {
    return 1;
  }
  std::cout << "done\n";
  return 3;
}

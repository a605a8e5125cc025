#include "measure.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <stdexcept>

namespace skua::count {
namespace {

// For each worker. A small pool runs as many as one of `smallest_scale`, to steady its counts.
constexpr std::size_t warm_up_tasks = 512;
constexpr std::size_t counted_tasks = 768;
constexpr std::size_t smallest_scale = 32;

struct trial {
  load subject{};
  std::size_t workers = 0;
  bool list_code = false;
  rates* result = nullptr;  // shared with the parent

  std::size_t submitted = 0;
  std::size_t finished = 0;
  nanoseconds counted_since{};
  std::minstd_rand random;
};

trial current;

[[noreturn]] void finish(double tasks) {
  const auto each = [&](std::uint64_t total) { return static_cast<double>(total) / tasks; };
  const auto elapsed = std::chrono::duration<double>(now() - current.counted_since);
  *current.result = {each(counted.shared_writes), each(counted.hottest_line),
                     each(counted.shared_reads),  each(counted.probes),
                     each(counted.wakes),         each(counted.heavy_fences),
                     mean_task / elapsed * tasks};
  if (current.list_code) {
    print_busiest_code(tasks);
    std::fflush(stdout);
  }
  std::_Exit(EXIT_SUCCESS);
}

void* run_load(void* /*unused*/) {
  current.subject.run(current.workers);
  return nullptr;
}

}  // namespace

void do_task() {
  // Equal tasks would keep the workers in step.
  std::uniform_int_distribution length(mean_task.count() / 2, mean_task.count() * 3 / 2);
  spend(nanoseconds(length(current.random)));
  const std::size_t scale = std::max(current.workers, smallest_scale);
  if (++current.finished == scale * warm_up_tasks) {
    restart_counts();
    current.counted_since = now();
  } else if (current.finished == scale * (warm_up_tasks + counted_tasks)) {
    finish(static_cast<double>(scale * counted_tasks));
  }
}

bool may_submit(std::size_t most_unfinished) {
  const bool has_room = current.submitted - current.finished < most_unfinished;
  current.submitted += has_room ? 1 : 0;
  return has_room;
}

void await_arrival(nanoseconds& due, nanoseconds mean_gap) {
  const double gaps = std::exponential_distribution()(current.random);
  due += std::chrono::duration_cast<nanoseconds>(gaps * mean_gap);
  spend(std::max(due - now(), nanoseconds{}));
}

rates measure(const load& subject, std::size_t workers, bool list_code) {
  void* shared =
      mmap(nullptr, sizeof(rates), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  std::fflush(stdout);
  const pid_t child = shared != MAP_FAILED ? fork() : -1;
  if (child == 0) {
    current.subject = subject;
    current.workers = workers;
    current.list_code = list_code;
    current.result = static_cast<rates*>(shared);
    boot(workers, run_load, nullptr);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error("the simulated machine failed");
  }
  const rates result = *static_cast<rates*>(shared);
  munmap(shared, sizeof(rates));
  return result;
}

}  // namespace skua::count

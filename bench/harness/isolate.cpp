#include "harness/isolate.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>
#include <system_error>

namespace bench {
namespace {

// A pool that loses a task would otherwise be waited for without end. Longer minimum times
// and tasks add to it.
constexpr seconds hang_allowance{60};

struct outcome {
  measurement result;
  std::array<char, 256> error{};
};

void throw_if(bool failed, const char* call) {
  if (failed) {
    throw std::system_error(errno, std::generic_category(), call);
  }
}

auto make_shared_outcome() {
  void* memory =
      mmap(nullptr, sizeof(outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  throw_if(memory == MAP_FAILED, "mmap");
  const auto unmap = [](outcome* shared) { munmap(shared, sizeof(outcome)); };
  return std::unique_ptr<outcome, decltype(unmap)>(new (memory) outcome);
}

[[noreturn]] void be_child(measurement (*run)(const settings&), const settings& chosen,
                           outcome& shared) noexcept {
  const seconds task(1e-9 * static_cast<double>(chosen.task_ns));
  alarm(static_cast<unsigned>((hang_allowance + 200 * chosen.min_time + 3000 * task).count()));
  // _Exit, because exit would write the parent's buffered output a second time.
  try {
    shared.result = run(chosen);
    std::_Exit(EXIT_SUCCESS);
  } catch (const std::exception& error) {
    std::string_view(error.what()).copy(shared.error.data(), shared.error.size() - 1);
    std::_Exit(EXIT_FAILURE);
  }
}

std::string explain(int status, const outcome& shared) {
  if (WIFSIGNALED(status)) {
    return WTERMSIG(status) == SIGALRM ? "it did not finish in time"
                                       : "ended by signal " + std::to_string(WTERMSIG(status));
  }
  return shared.error.front() != '\0' ? shared.error.data()
                                      : "exit status " + std::to_string(WEXITSTATUS(status));
}

}  // namespace

measurement run_isolated(measurement (*run)(const settings&), const settings& chosen) {
  const auto shared = make_shared_outcome();
  const pid_t child = fork();
  throw_if(child < 0, "fork");
  if (child == 0) {
    be_child(run, chosen, *shared);
  }
  int status = 0;
  throw_if(waitpid(child, &status, 0) < 0, "waitpid");
  if (status != 0) {
    throw std::runtime_error(explain(status, *shared));
  }
  return shared->result;
}

}  // namespace bench

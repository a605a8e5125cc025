// Runs random programs in a child process and watches it, so that a failed check, a crash, a
// sanitizer's report and a hang all end with the seed.

#include <getopt.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <chrono>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <optional>
#include <string_view>
#include <thread>

#include "run.hpp"
#include "stalls.hpp"

namespace skua::stress {
namespace {

constexpr const char* usage = R"(usage: skua-stress [OPTION NUMBER]...
  --seed      the first program (1)
  --step      what to add to the seed for each further program; 0 repeats one (1)
  --programs  stop after this many
  --seconds   start no program after this long
  --scale     a program has up to 2 to this power tasks; from 5 to 24 (11)
  --patience  seconds in which no task starts that count as a hang (30)
)";

struct settings {
  std::uint64_t seed = 1;
  std::uint64_t step = 1;
  std::uint64_t programs = UINT64_MAX;
  std::uint64_t seconds = UINT64_MAX;
  std::uint64_t scale = 11;
  std::uint64_t patience = 30;
};

std::optional<settings> parse(int count, char** arguments) {
  settings chosen;
  const std::array fields{&chosen.seed,    &chosen.step,  &chosen.programs,
                          &chosen.seconds, &chosen.scale, &chosen.patience};
  const auto number = [](const char* name) { return option{name, required_argument, nullptr, 0}; };
  const std::array names{number("seed"),    number("step"),  number("programs"),
                         number("seconds"), number("scale"), number("patience"),
                         option{}};
  int index = 0;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread
  for (int found = 0; (found = getopt_long(count, arguments, "", names.data(), &index)) != -1;) {
    const std::string_view text = found == 0 ? optarg : "";
    const auto [end, error] =
        std::from_chars(text.begin(), text.end(), *fields.at(static_cast<std::size_t>(index)));
    if (error != std::errc{} || end != text.end()) {
      return std::nullopt;
    }
  }
  const bool valid = optind == count && chosen.scale >= 5 && chosen.scale <= 24;
  return valid ? std::optional(chosen) : std::nullopt;
}

/// In memory that both processes share.
struct progress {
  alignas(64) std::atomic<bool> alive{false};
  alignas(64) std::uint64_t programs = 0;
  totals done;
  bool exiting = false;
};

std::uint64_t seconds_since(std::chrono::steady_clock::time_point start) {
  return static_cast<std::uint64_t>((std::chrono::steady_clock::now() - start) /
                                    std::chrono::seconds(1));
}

void run_programs(const settings& chosen, progress& shared) {
  const auto start = std::chrono::steady_clock::now();
  for (; shared.programs < chosen.programs && seconds_since(start) < chosen.seconds;
       ++shared.programs) {
    const std::uint64_t seed = chosen.seed + (shared.programs * chosen.step);
    choose_stalls(seed);
    const totals added = run_program(seed, static_cast<std::uint32_t>(chosen.scale), shared.alive);
    shared.done.tasks += added.tasks;
    shared.done.parts += added.parts;
  }
  shared.exiting = true;
}

/// Null if the child ended well. It counts its own ticks, so being suspended is no hang.
const char* watch(pid_t child, std::uint64_t patience, progress& shared) {
  constexpr std::uint64_t ticks_per_second = 20;
  int status = 0;
  for (std::uint64_t silent_ticks = 0; waitpid(child, &status, WNOHANG) == 0;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1000 / ticks_per_second));
    silent_ticks = shared.alive.exchange(false) ? 0 : silent_ticks + 1;
    if (silent_ticks / ticks_per_second >= patience) {
      kill(child, SIGABRT);  // for a core file
      waitpid(child, &status, 0);
      return "hung";
    }
  }
  return status == 0 ? nullptr : "failed";
}

void print_replay(const char* command, const char* how, const settings& chosen,
                  const progress& shared) {
  // LeakSanitizer speaks only at exit, when any of the programs may be to blame.
  const std::uint64_t seed = chosen.seed + (shared.exiting ? 0 : shared.programs * chosen.step);
  std::fprintf(stderr,
               "%s %" PRIu64
               " %s. The schedule varies, so this replays it many times:\n"
               "  %s --scale %" PRIu64 " --seed %" PRIu64 " --step %" PRIu64 " --programs %" PRIu64
               "\n",
               shared.exiting ? "the run from seed" : "seed", seed, how, command, chosen.scale,
               seed, shared.exiting ? chosen.step : 0, shared.exiting ? shared.programs : 10'000);
}

int supervise(const char* command, const settings& chosen) {
  const auto start = std::chrono::steady_clock::now();
  void* memory =
      mmap(nullptr, sizeof(progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  progress* shared = memory != MAP_FAILED ? new (memory) progress : nullptr;
  const pid_t child = shared != nullptr ? fork() : -1;
  if (child < 0) {
    std::perror(command);
    return EXIT_FAILURE;
  }
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    run_programs(chosen, *shared);
    return EXIT_SUCCESS;
  }
  const char* failure = watch(child, chosen.patience, *shared);
  std::printf("%" PRIu64 " seconds, %" PRIu64 " programs, %" PRIu64 " tasks, %" PRIu64 " parts\n",
              seconds_since(start), shared->programs, shared->done.tasks, shared->done.parts);
  if (failure != nullptr) {
    print_replay(command, failure, chosen, *shared);
  }
  return failure != nullptr ? EXIT_FAILURE : EXIT_SUCCESS;
}

}  // namespace
}  // namespace skua::stress

int main(int count, char** arguments) {
  const auto chosen = skua::stress::parse(count, arguments);
  if (!chosen) {
    std::fputs(skua::stress::usage, stderr);
    return 2;
  }
  return skua::stress::supervise(arguments[0], *chosen);
}

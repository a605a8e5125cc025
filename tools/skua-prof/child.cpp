// skua-prof has one thread, so the process-wide calls here race with nothing.
// NOLINTBEGIN(concurrency-mt-unsafe)

#include "child.hpp"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it.

namespace skua::prof {
namespace {

constexpr std::array forwarded_signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

std::atomic<pid_t> child_id;

void forward(int signal, siginfo_t* about, void*) {
  // A terminal's keys reach the whole process group, and a server may take a second Ctrl-C as
  // an order to quit at once.
  const bool from_keyboard = (signal == SIGINT || signal == SIGQUIT) && about->si_code != SI_USER &&
                             about->si_code != SI_QUEUE;
  const int saved = errno;
  const bool has_it = from_keyboard && getpgid(child_id) == getpgrp();
  if (!has_it && about->si_pid != child_id) {
    kill(child_id, signal);
  }
  errno = saved;
}

pid_t spawn(std::vector<std::string>& command, const sigset_t& mask) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& argument : command) {
    arguments.push_back(argument.data());
  }
  arguments.push_back(nullptr);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t id = 0;
  const int error =
      posix_spawnp(&id, arguments[0], nullptr, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
  }
  return id;
}

}  // namespace

ending run_child(std::vector<std::string> command, const std::string& variable,
                 const std::string& value) {
  setenv(variable.c_str(), value.c_str(), 1);
  // If our parent ignored SIGCHLD, the exit status would be thrown away.
  std::signal(SIGCHLD, SIG_DFL);

  sigset_t forwarded;
  sigset_t original;
  sigemptyset(&forwarded);
  for (const int signal : forwarded_signals) {
    sigaddset(&forwarded, signal);
  }
  sigprocmask(SIG_BLOCK, &forwarded, &original);
  child_id = spawn(command, original);

  // Only now, so that the child inherits a signal that we were told to ignore, as by nohup.
  struct sigaction action{};
  action.sa_sigaction = forward;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int signal : forwarded_signals) {
    sigaction(signal, &action, nullptr);
  }
  sigprocmask(SIG_UNBLOCK, &forwarded, nullptr);

  // The child stays a zombie, so that its id names no other process while we may still signal it.
  siginfo_t outcome{};
  if (waitid(P_PID, static_cast<id_t>(child_id), &outcome, WEXITED | WNOWAIT) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot wait for " + command[0]);
  }
  sigprocmask(SIG_BLOCK, &forwarded, nullptr);
  waitpid(child_id, nullptr, 0);
  return outcome.si_code == CLD_EXITED ? ending{.status = outcome.si_status}
                                       : ending{.signal = outcome.si_status};
}

void end_like(ending child) {
  if (child.signal == 0) {
    std::exit(child.status);
  }
  // Our core file would overwrite the program's.
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);

  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, child.signal);
  std::signal(child.signal, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
  std::raise(child.signal);
  // A container's first process survives its own signal.
  std::exit(128 + child.signal);
}

}  // namespace skua::prof

// NOLINTEND(concurrency-mt-unsafe)

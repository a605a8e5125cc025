// Runs a program with the membarrier system call refused, as some sandboxes refuse it.

#include <linux/filter.h>
#include <linux/membarrier.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstdlib>

namespace {

// The filter binds this process and whatever it runs, and nothing else.
bool refuse_membarrier() {
  auto filter = std::to_array<sock_filter>({
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_membarrier, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  });
  const sock_fprog program{.len = filter.size(), .filter = filter.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1UL, 0UL, 0UL, 0UL) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

bool membarrier_is_refused() {
  return syscall(SYS_membarrier, MEMBARRIER_CMD_QUERY, 0, 0) == -1 && errno == EPERM;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("usage: without-membarrier PROGRAM [ARGUMENT...]\n", stderr);
  } else if (!refuse_membarrier()) {
    std::perror("cannot install the seccomp filter");
  } else if (!membarrier_is_refused()) {
    std::fputs("the seccomp filter does not refuse membarrier\n", stderr);
  } else {
    execv(argv[1], &argv[1]);
    std::perror(argv[1]);
  }
  return EXIT_FAILURE;
}

// Simulated threads are fibers on the one real thread. Each has a copy of the program's
// thread_local variables, which is swapped in with it.

#include <link.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <queue>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "machine.hpp"

namespace skua::count {
namespace {

constexpr std::size_t stack_size = std::size_t{8} << 20;
constexpr nanoseconds longest_lead{200};

struct fiber {
  void* (*body)(void*) = nullptr;
  void* argument = nullptr;
  std::byte* memory = nullptr;  // its thread_local variables, then its stack
  std::jmp_buf registers{};
  bool started = false;
  nanoseconds clock{};
  const void* sleeps_on = nullptr;
  std::uint64_t interrupts_taken = 0;
  std::uint64_t turn = 0;  // only its newest turn in the queue is valid
};

struct turn {
  nanoseconds time;
  std::uint64_t number;
  fiber* owner;

  bool operator<(const turn& other) const {
    return std::tie(other.time, other.number) < std::tie(time, number);
  }
};

std::array<fiber, most_threads> fibers;
std::size_t fiber_count = 0;
std::size_t core_count = 0;
fiber* running = nullptr;
std::priority_queue<turn> turns;
std::uint64_t turn_count = 0;
std::uint64_t interrupts = 0;
std::span<std::byte> locals;
std::span<const std::byte> initial_locals;

[[noreturn]] void fail(const char* why) {
  std::fprintf(stderr, "skua-count: %s\n", why);
  std::_Exit(EXIT_FAILURE);
}

// The program itself comes first.
int find_locals(dl_phdr_info* program, std::size_t /*size*/, void* /*unused*/) {
  for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
    if (segment.p_type == PT_TLS) {
      locals = {static_cast<std::byte*>(program->dlpi_tls_data), segment.p_memsz};
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers
      initial_locals = {reinterpret_cast<const std::byte*>(program->dlpi_addr + segment.p_vaddr),
                        segment.p_filesz};
    }
  }
  return 1;
}

void queue(fiber& owner, nanoseconds time) {
  owner.turn = ++turn_count;
  if (time != nanoseconds::max()) {
    turns.push({time, owner.turn, &owner});
  }
}

fiber& take_earliest() {
  while (!turns.empty()) {
    const turn next = turns.top();
    turns.pop();
    fiber& owner = *next.owner;
    if (next.number != owner.turn) {
      continue;
    }
    const auto missed = interrupts - std::exchange(owner.interrupts_taken, interrupts);
    if (std::exchange(owner.sleeps_on, nullptr) != nullptr || missed == 0) {
      owner.clock = next.time;
      return owner;
    }
    queue(owner, next.time + (cost::interrupt * static_cast<std::int64_t>(missed)));
  }
  fail("every thread sleeps for ever");
}

void run_body() {
  running->body(running->argument);
  sleep_on(running);
}

// swapcontext() would make a system call each time.
[[noreturn]] void resume(fiber& next) {
  running = &next;
  std::memcpy(locals.data(), next.memory, locals.size());
  if (std::exchange(next.started, true)) {
    _longjmp(next.registers, 1);
  }
  ucontext_t start;
  getcontext(&start);
  start.uc_stack = {.ss_sp = next.memory, .ss_flags = 0, .ss_size = stack_size};
  makecontext(&start, run_body, 0);
  setcontext(&start);
  fail("cannot start a fiber");
}

void pause_until(nanoseconds time) {
  queue(*running, time);
  fiber& next = take_earliest();
  if (&next != running) {
    std::memcpy(running->memory, locals.data(), locals.size());
    if (_setjmp(running->registers) == 0) {
      resume(next);
    }
  }
}

void advance(nanoseconds time, nanoseconds lead) {
  running->clock += time;
  if (!turns.empty() && running->clock - lead > turns.top().time) {
    pause_until(running->clock);
  }
}

}  // namespace

void boot(std::size_t cores, void* (*first)(void*), void* argument) {
  dl_iterate_phdr(find_locals, nullptr);
  start_thread(first, argument);
  core_count = cores;
  resume(take_earliest());
}

std::size_t cores() { return core_count; }

std::size_t start_thread(void* (*body)(void*), void* argument) {
  void* memory = mmap(nullptr, stack_size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED || fiber_count == most_threads) {
    fail("too many threads");
  }
  fiber& added = fibers[fiber_count];
  added = {.body = body, .argument = argument, .memory = static_cast<std::byte*>(memory)};
  added.interrupts_taken = interrupts;
  std::memcpy(added.memory, initial_locals.data(), initial_locals.size());
  queue(added, now() + cost::wake_up);
  return fiber_count++;
}

std::size_t this_thread() { return static_cast<std::size_t>(running - fibers.data()); }

// A machine has been up for a while, and the library takes time zero to be long ago.
nanoseconds now() { return running != nullptr ? running->clock : std::chrono::hours(1); }

void spend(nanoseconds time) { advance(time, {}); }

void spend_alone(nanoseconds time) { advance(time, longest_lead); }

void sleep_on(const void* address, nanoseconds until) {
  running->sleeps_on = address;
  pause_until(std::max(until, now()));
}

void wake(const void* address, std::size_t most) {
  std::size_t woken = 0;
  for (fiber& each : std::span(fibers).first(fiber_count)) {
    if (each.sleeps_on == address && woken < most) {
      ++woken;
      each.sleeps_on = &each;  // on its way, and past being woken again
      queue(each, now() + cost::wake_up);
    }
  }
  counted.wakes += woken;
  spend(woken != 0 ? cost::waking : nanoseconds{});
}

void interrupt_all() { running->interrupts_taken = ++interrupts; }

bool is_thread_local(const volatile void* address) {
  return address >= locals.data() && address < locals.data() + locals.size();
}

}  // namespace skua::count

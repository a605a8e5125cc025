#pragma once

// Runs a scenario under Relacy, many times over. Its threads are fibers that switch only at an
// atomic operation, so a scenario can keep its ledger in ordinary variables: they take no part in
// the memory model, and order nothing.

#include <cstdint>
#include <memory>
#include <source_location>
#include <string_view>

namespace skua::model {

inline constexpr unsigned most_threads = 5;

// Made afresh for each execution.
class scenario {
 public:
  virtual ~scenario() = default;
  virtual void run(unsigned thread) = 0;
  // Called after every thread has returned.
  virtual void check() {}
};

struct trial {
  std::string_view name;
  std::unique_ptr<scenario> (*make)();
  unsigned threads;
  unsigned preemptions;  // for two threads: every execution with at most this many is tried
  unsigned executions;   // otherwise: this many, drawn from fixed seeds
};

template <class Scenario>
std::unique_ptr<scenario> make() {
  return std::make_unique<Scenario>();
}

template <class Scenario>
constexpr trial exhaustive(std::string_view name, unsigned preemptions) {
  return {name, make<Scenario>, 2, preemptions, 0};
}

template <class Scenario>
constexpr trial sampled(std::string_view name, unsigned threads, unsigned executions) {
  return {name, make<Scenario>, threads, 0, executions};
}

enum class fences : std::uint8_t { heavy, full };

struct verdict {
  bool holds;
  std::string_view outcome;
  std::uint64_t executions;
};

// With `explain`, a failure prints the execution that led to it.
verdict explore(const trial& plan, fences kind, bool explain);

// ---- Inside a scenario ----

void expect(bool condition, const char* claim,
            std::source_location where = std::source_location::current());

// A number below `limit`. The checker tries each.
unsigned choose(unsigned limit);

fences fences_in_use();

// False if every execution is being tried.
bool is_sampling();

// Whether the next atomic operation may be preceded by a switch to another thread.
bool may_preempt();

// Where one thread sleeps. Waking it orders no memory.
class bed {
 public:
  // False if no thread is left that could wake this one. The execution is then over.
  bool sleep();
  void wake();

 private:
  static constexpr int nobody = -1;

  int sleeper_ = nobody;
};

// As a bed, for any number of threads, and known by an address alone.
bool sleep_at(const void* address);
void wake_all_at(const void* address);

bool is_over();

}  // namespace skua::model

#include "pool/validation.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "platform/cpus.hpp"
#include "platform/thread.hpp"

namespace skua::detail {
namespace {

[[noreturn]] void refuse(const std::string& why) { throw std::invalid_argument("skua: " + why); }

void require_at_most(const char* option, std::size_t value, std::size_t most) {
  if (value > most) {
    refuse(option + (" is " + std::to_string(value)) + ", but can be at most " +
           std::to_string(most));
  }
}

}  // namespace

std::size_t checked_thread_count(std::size_t threads, std::size_t allowed_cpus) {
  require_at_most("threads", threads, max_threads);
  return threads != 0 ? threads : std::min(platform::usable_cpu_count(allowed_cpus), max_threads);
}

pool_options checked(pool_options options) {
  const bool default_threads = options.threads == 0;
  options.threads = checked_thread_count(options.threads, platform::allowed_cpus().size());
  // The default differs between machines, so min_threads is only capped by it.
  require_at_most("min_threads", options.min_threads.value_or(0),
                  default_threads ? max_threads : options.threads);
  require_at_most("max_spare_threads", options.max_spare_threads, max_threads);
  if (options.keep_alive.negative()) {
    refuse("keep_alive is negative");
  }
  if (options.spin.negative()) {
    refuse("spin is negative");
  }
  if (options.capacity == 0) {
    refuse("capacity is 0, so no task could ever be accepted");
  }
  if (options.when_full > when_full::caller_runs) {
    refuse("when_full is not block, reject or caller_runs");
  }
  if (options.stack_size != 0 && options.stack_size < platform::smallest_stack()) {
    refuse("stack_size is " + std::to_string(options.stack_size) + ", but must be at least " +
           std::to_string(platform::smallest_stack()));
  }
  const auto allowed = options.cpus.empty() ? options.cpus : platform::allowed_cpus();
  if (allowed.empty() && !options.cpus.empty()) {
    refuse("cpus is set, but threads cannot be pinned on this system");
  }
  for (const std::size_t cpu : options.cpus) {
    if (!std::ranges::binary_search(allowed, cpu)) {
      refuse("cpus has " + std::to_string(cpu) + ", which this thread may not run on");
    }
  }
  return options;
}

}  // namespace skua::detail

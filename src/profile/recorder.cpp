// Starts and ends the process's recording, and keeps its files up to date. A session lasts for as
// long as it has an output. One mutex guards everything here; a pool's events never take it.

#include "profile/recorder.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <skua/detail/constant_mutex.hpp>
#include <skua/profiler.hpp>
#include <utility>

#include "platform/process.hpp"
#include "platform/semaphore.hpp"
#include "platform/thread.hpp"
#include "profile/mutex_table.hpp"
#include "profile/output.hpp"
#include "profile/pool_observer.hpp"
#include "profile/recording.hpp"
#include "scheduler/registry.hpp"
#include "scheduler/scheduler.hpp"

namespace skua::detail::profile {
namespace {

constexpr std::uint64_t shortest_write_spacing = 250'000'000;
// The pause after a write is this many times its cost, so writing takes at most 1% of one CPU.
constexpr std::uint64_t write_spacing_per_cost = 100;
// A program that ends more pools than this between two timed writes leaves the rest to the next.
constexpr unsigned most_prompt_writes = 4;

class session;

constinit constant_mutex guard;
constinit session* active = nullptr;
constinit session* inherited = nullptr;  // never freed: its thread was the parent's
constinit std::uint64_t last_output = 0;
constinit bool environment_was_read = false;
constinit bool exiting = false;

class session {
 public:
  session() {
    platform::with_signals_blocked(
        [&] { thread_ = platform::thread("skua", "profiler", 0, [this] { run(); }); });
  }

  session(const session&) = delete;
  session& operator=(const session&) = delete;

  // Not under the mutex.
  ~session() {
    bell_.release();
    thread_.join();
  }

  // Under the mutex, as are the rest. False if any output failed.
  bool write(bool complete, output* only = nullptr) noexcept {
    const std::uint64_t cpu_before = platform::own_usage().on_cpu;
    bool written = true;
    const auto each_output = [&](auto act) {
      for (auto& [id, each] : outputs) {
        if (only == nullptr || only == &each) {
          act(each);
        }
      }
    };
    try {
      const std::string text = content.text(complete);
      each_output([&](output& each) { written = each.write(text) && written; });
    } catch (const std::exception& error) {
      each_output([&](output& each) { each.fail(error); });
      written = false;
    }
    const std::uint64_t cost = platform::own_usage().on_cpu - cpu_before;
    next_write_ = now() + std::max(shortest_write_spacing, cost * write_spacing_per_cost);
    return written;
  }

  void pool_begins(std::shared_ptr<scheduler> pool) {
    content.add(std::move(pool));
    bell_.release();
  }

  void pool_ends(const scheduler& pool) {
    if (content.retire(pool) && prompt_writes_ < most_prompt_writes) {
      ++prompt_writes_;
      write(false);
    }
  }

  recording content;
  std::map<std::uint64_t, output> outputs;

 private:
  void run() noexcept {
    for (std::unique_lock lock(guard); active == this; lock.lock()) {
      try {
        content.tick();
      } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): one sample is missed
      }
      if (now() >= next_write_) {
        prompt_writes_ = 0;
        write(false);
      }
      const std::uint64_t pause =
          content.has_live_pools() ? content.time_to_next_tick() : between(now(), next_write_);
      lock.unlock();
      bell_.acquire_until(deadline_after(std::chrono::nanoseconds(pause)));
    }
  }

  std::uint64_t next_write_ = 0;
  unsigned prompt_writes_ = 0;
  platform::semaphore bell_;
  platform::thread thread_;
};

// The mutex, and what must not be destroyed until it is released: a session joins its thread, and
// freeing a pool can run the program's code.
class control {
 public:
  control() : lock_(guard) {}

  // Gives the output's id, or zero after a message.
  std::uint64_t start(const char* path, output::source from) noexcept {
    const std::uint64_t id = ++last_output;
    try {
      output opened(path, from);
      if (active == nullptr) {
        begin_session();
      }
      if (active->write(false, &active->outputs.emplace(id, std::move(opened)).first->second)) {
        return id;
      }
    } catch (const std::exception& error) {
      report_failure(path, error);
    }
    drop(id);
    return 0;
  }

  bool stop(std::uint64_t id) noexcept {
    if (active == nullptr || !active->outputs.contains(id)) {
      return false;
    }
    const bool written = active->write(true, &active->outputs.at(id));
    drop(id);
    return written;
  }

 private:
  void begin_session() {
    // This also runs when the library is unloaded.
    [[maybe_unused]] static const int at_exit = std::atexit([] {
      control held;
      exiting = true;
      while (active != nullptr) {
        held.stop(active->outputs.begin()->first);
      }
    });
    active = new session;
    mutex_table::open();
    pools_ = registry::all();
    for (const auto& each : pools_) {
      active->pool_begins(each);
    }
  }

  void drop(std::uint64_t id) noexcept {
    if (active == nullptr) {
      return;
    }
    active->outputs.erase(id);
    if (active->outputs.empty()) {
      active->content.detach();
      mutex_table::close();
      ended_.reset(std::exchange(active, nullptr));
    }
  }

  std::vector<std::shared_ptr<scheduler>> pools_;
  std::unique_ptr<session> ended_;
  std::scoped_lock<constant_mutex> lock_;
};

// The child leaves the parent's files alone. Its own pools get a file of their own.
void disown_in_child() {
  std::construct_at(&guard);
  forget_parents_pools();
  if (active != nullptr) {
    inherited = std::exchange(active, nullptr);
    mutex_table::forget_parents_holds();
    for (auto& [id, each] : inherited->outputs) {
      each.leave_to_parent();
      environment_was_read = environment_was_read && !each.is_from_environment();
    }
  }
}

void watch_forks() noexcept {
  try {
    [[maybe_unused]] static const bool watching = [] {
      platform::on_fork(nullptr, nullptr, disown_in_child);
      return true;
    }();
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the next call tries again
  }
}

}  // namespace
}  // namespace skua::detail::profile

namespace skua {

using namespace detail::profile;

void detail::profile_pool_begins(scheduler& pool) noexcept {
  watch_forks();
  control held;
  if (!std::exchange(environment_was_read, true) && !exiting) {
    const char* path = platform::trusted_variable("SKUA_PROFILE");
    if (path != nullptr && *path != '\0') {
      held.start(path, output::source::environment);
    }
  }
  try {
    if (active != nullptr) {
      active->pool_begins(pool.shared_from_this());
    }
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it counts as omitted
  }
}

void detail::profile_pool_ends(scheduler& pool) noexcept {
  const control held;
  try {
    if (active != nullptr) {
      active->pool_ends(pool);
    }
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it counts as omitted
  }
}

profiler::profiler(const std::string& path) noexcept {
  watch_forks();
  output_ = control().start(path.c_str(), output::source::code);
}

bool profiler::stop() noexcept { return recording() && control().stop(std::exchange(output_, 0)); }

}  // namespace skua

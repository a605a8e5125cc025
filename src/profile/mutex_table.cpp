#include "profile/mutex_table.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <mutex>
#include <new>
#include <skua/detail/constant_mutex.hpp>
#include <skua/mutex.hpp>
#include <string>
#include <vector>

#include "profile/immortal.hpp"
#include "profile/site_table.hpp"

namespace skua::detail::profile::mutex_table {
namespace {

// Two busy mutexes seldom share a shard, so recording does not make them contend.
constexpr std::size_t shard_count = 16;
// Of mutexes in a shard, and of sites for a mutex.
constexpr std::size_t most_entries = 32;

struct entry {
  std::string text;
  std::uint32_t line = 0;
  std::uint64_t locks = 0;
  std::uint64_t held = 0;
};

struct site_entry : entry {
  std::uint64_t waits = 0;
  std::uint64_t waited = 0;
};

struct mutex_entry : entry {
  distribution wait;
  std::uint64_t waited_on_workers = 0;
  std::vector<std::unique_ptr<site_entry>> sites;
};

struct alignas(cache_line) shard {
  constant_mutex guard;
  std::vector<std::unique_ptr<mutex_entry>> mutexes;
};

constinit immortal<std::array<shard, shard_count>> shards;

template <class Entry>
Entry& entry_for(std::vector<std::unique_ptr<Entry>>& entries, place wanted) {
  for (const auto& each : entries) {
    if (each->line == wanted.line && each->text == wanted.text) {
      return *each;
    }
  }
  if (entries.size() >= most_entries && wanted.text != overflow_label) {
    return entry_for(entries, {overflow_label});
  }
  auto added = std::make_unique<Entry>();
  added->text = wanted.text;
  added->line = wanted.line;
  return *entries.emplace_back(std::move(added));
}

void add_to(mutex_entry& whole, const hold& ended) {
  site_entry& part = entry_for(whole.sites, ended.site);
  for (entry* each : std::array<entry*, 2>{&whole, &part}) {
    each->locks += ended.weight;
    each->held += ended.held * ended.weight;
  }
  if (ended.waited != 0) {
    whole.wait.add(ended.waited, 1);
    whole.waited_on_workers += ended.on_worker ? ended.waited : 0;
    ++part.waits;
    part.waited += ended.waited;
  }
}

void write_mutex(json& out, const mutex_entry& whole) {
  out.field("mutex", label_of(whole.text, whole.line));
  out.field("name", null_unless(whole.line == 0, whole.text));
  out.field("locks", whole.locks).field("held_ns", whole.held);
  whole.wait.write(out.key("wait"));
  out.field("worker_wait_ns", whole.waited_on_workers);
  out.key("sites").objects(whole.sites, [&](const auto& part) {
    out.field("site", null_unless(!part->text.empty(), label_of(part->text, part->line)));
    out.field("locks", part->locks).field("held_ns", part->held);
    out.field("waits", part->waits).field("wait_ns", part->waited);
  });
}

void clear() {
  for (shard& each : shards.value) {
    const std::scoped_lock lock(each.guard);
    each.mutexes = decltype(each.mutexes)();
  }
}

}  // namespace

void open() noexcept {
  clear();
  mutexes_are_recorded = true;
}

void close() noexcept {
  mutexes_are_recorded = false;
  clear();
}

// A shard that is locked was being changed by a thread that the child does not have.
void forget_parents_holds() noexcept {
  mutexes_are_recorded = false;
  for (shard& each : shards.value) {
    if (each.guard.try_lock()) {
      each.guard.unlock();
    } else {
      std::construct_at(&each);
    }
  }
}

void add(const hold& ended) noexcept {
  const std::size_t hash = std::hash<std::string_view>()(ended.mutex.text) + ended.mutex.line;
  shard& own = shards.value[hash % shard_count];
  const std::scoped_lock lock(own.guard);
  try {
    if (mutexes_are_recorded) {
      add_to(entry_for(own.mutexes, ended.mutex), ended);
    }
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the hold goes unrecorded
  }
}

void write(json& out) {
  out.array([&] {
    for (shard& each : shards.value) {
      const std::scoped_lock lock(each.guard);
      for (const auto& whole : each.mutexes) {
        out.object([&] { write_mutex(out, *whole); });
      }
    }
  });
}

}  // namespace skua::detail::profile::mutex_table

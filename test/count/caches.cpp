// Which threads hold each cache line. Caches have no size limit, so a line moves only because
// threads share it. A line serves one write at a time, which is what makes a hot one slow.

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdio>
#include <functional>
#include <skua/detail/runner.hpp>
#include <unordered_map>
#include <vector>

#include "machine.hpp"

namespace skua::count {
namespace {

constexpr std::uintptr_t line_size = 64;

struct line {
  std::bitset<most_threads> holders;
  std::size_t holder_count = 0;
  nanoseconds busy_until{};
  std::uint64_t shared_writes = 0;
  // Set if a thief reads this line first when it looks at that runner.
  const detail::runner* front_of = nullptr;
};

struct traffic {
  const void* code = nullptr;
  std::uint64_t reads = 0;
  std::uint64_t writes = 0;
};

std::unordered_map<std::uintptr_t, line> lines;
std::unordered_map<const void*, traffic> traffic_by_code;
const void* hottest_code = nullptr;

line& line_at(const volatile void* address) {
  // The map is most of the simulation's cost, so recent answers are kept.
  struct answer {
    std::uintptr_t number;
    line* found;
  };
  static constinit std::array<answer, 8191> recent{};
  const std::uintptr_t number = reinterpret_cast<std::uintptr_t>(address) / line_size;
  answer& kept = recent[number % recent.size()];
  if (kept.number != number) {
    kept = {number, &lines[number]};
  }
  return *kept.found;
}

void count_probe(const line& target, access kind) {
  static constinit thread_local const detail::runner* known = nullptr;
  const detail::runner* const own = detail::current;
  if (own != known && own != nullptr) {
    line_at(&own->forks).front_of = known = own;
  }
  if (kind == access::read && target.front_of != nullptr && target.front_of != own) {
    ++counted.probes;
  }
}

void fetch(line& target, access kind, const void* code) {
  const nanoseconds arrival = std::max(now(), target.busy_until) + cost::transfer;
  traffic& here = traffic_by_code[code];
  here.code = code;
  if (kind == access::read) {
    ++here.reads;
    ++counted.shared_reads;
  } else {
    ++here.writes;
    ++counted.shared_writes;
    if (++target.shared_writes > counted.hottest_line) {
      counted.hottest_line = target.shared_writes;
      hottest_code = code;
    }
    target.busy_until = arrival;
  }
  spend(arrival - now());
}

}  // namespace

void touch(const volatile void* address, access kind, const void* code) {
  if (cores() == 0 || is_thread_local(address)) {
    return;
  }
  line& target = line_at(address);
  const std::size_t self = this_thread();
  count_probe(target, kind);
  spend_alone(kind == access::locked ? cost::locked : cost::hit);
  const bool others_hold = target.holder_count > (target.holders[self] ? 1U : 0U);
  if (others_hold && (kind != access::read || !target.holders[self])) {
    fetch(target, kind, code);
  }
  if (kind != access::read) {
    target.holders.reset();
    target.holder_count = 0;
  }
  if (!target.holders[self]) {
    target.holders[self] = true;
    ++target.holder_count;
  }
}

void restart_counts() {
  counted = {};
  traffic_by_code.clear();
  for (auto& [address, each] : lines) {
    each.shared_writes = 0;
  }
}

void print_busiest_code(double tasks) {
  constexpr std::size_t listed = 20;
  std::vector<traffic> all;
  all.reserve(traffic_by_code.size());
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): only for a listing
  for (const auto& [code, each] : traffic_by_code) {
    all.push_back(each);
  }
  std::ranges::sort(all, std::greater{}, [](traffic each) { return each.reads + each.writes; });
  all.resize(std::min(all.size(), listed));
  // A return address may belong to the next line of source.
  const auto call_at = [](const void* code) -> const void* {
    return static_cast<const char*>(code) - 1;
  };
  std::printf("%p writes to the hottest line\n", call_at(hottest_code));
  for (const traffic& each : all) {
    std::printf("%p %.3f reads, %.3f writes\n", call_at(each.code),
                static_cast<double>(each.reads) / tasks, static_cast<double>(each.writes) / tasks);
  }
}

}  // namespace skua::count

#include "profile/measures.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

namespace skua::detail::profile {
namespace {

// A bucket is a time's three leading bits and their position.
std::size_t bucket_of(std::uint64_t time) {
  const auto shift = static_cast<std::size_t>(std::bit_width(time / 8));
  return (4 * shift) + static_cast<std::size_t>(time >> shift);
}

std::uint64_t start_of(std::size_t bucket) {
  return bucket < 4 ? bucket : std::uint64_t{4 + (bucket % 4)} << ((bucket / 4) - 1);
}

}  // namespace

bool distribution::add(std::uint64_t time, std::uint64_t weight,
                       std::uint64_t exact_part) noexcept {
  buckets_[std::min(bucket_of(time), bucket_count - 1)].add(weight);
  sum_.add(between(exact_part, time) * weight);
  return longest_.raise_to(time);
}

void distribution::write(json& out, std::uint64_t exact_parts) const {
  std::array<std::uint64_t, bucket_count> counts{};
  std::ranges::transform(buckets_, counts.begin(), &total::get);
  const std::uint64_t count = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
  const std::uint64_t longest = longest_.get();

  const auto percentile = [&](std::uint64_t percent) {
    std::size_t bucket = 0;
    for (std::uint64_t seen = counts[0]; 100 * seen < percent * count;) {
      seen += counts[++bucket];
    }
    const std::uint64_t middle = std::midpoint(start_of(bucket), start_of(bucket + 1));
    return null_unless(count != 0, std::min(middle, longest));
  };
  const auto write_bucket = [&](std::size_t bucket) {
    for (const std::uint64_t number : {start_of(bucket), start_of(bucket + 1), counts[bucket]}) {
      out.value(number);
    }
  };

  out.object([&] {
    out.field("count", count).field("total_ns", sum_.get() + exact_parts);
    out.field("p50_ns", percentile(50)).field("p99_ns", percentile(99));
    out.field("max_ns", null_unless(count != 0, longest));
    out.key("buckets").array([&] {
      for (std::size_t bucket = 0; bucket < bucket_count; ++bucket) {
        if (counts[bucket] != 0) {
          out.array([&] { write_bucket(bucket); });
        }
      }
    });
  });
}

void time_split::add(std::uint64_t stretch, const platform::thread_usage& before,
                     const platform::thread_usage& after) noexcept {
  if (stretch < after.on_cpu_step) {
    return;
  }
  const std::uint64_t on_cpu = std::min(stretch, between(before.on_cpu, after.on_cpu));
  const std::uint64_t off_cpu = stretch - on_cpu;
  on_cpu_.add(on_cpu);
  if (before.sleeps && before.sleeps == after.sleeps) {
    // This also covers time that a hypervisor took, which the OS's other figures leave out.
    waiting_for_cpu_.add(off_cpu);
  } else if (before.waiting_for_cpu && after.waiting_for_cpu) {
    const std::uint64_t waiting =
        std::min(off_cpu, between(*before.waiting_for_cpu, *after.waiting_for_cpu));
    waiting_for_cpu_.add(waiting);
    asleep_.add(off_cpu - waiting);
  } else {
    unexplained_.add(off_cpu);
  }
}

void time_split::write(json& out, double known_sleep) const {
  const std::uint64_t on_cpu = on_cpu_.get();
  const std::uint64_t waiting = waiting_for_cpu_.get();
  const std::uint64_t unexplained = unexplained_.get();
  std::uint64_t asleep = asleep_.get();
  asleep += static_cast<std::uint64_t>(
      known_sleep * static_cast<double>(on_cpu + waiting + asleep + unexplained));
  out.object([&] {
    out.field("measured_ns", on_cpu + waiting + asleep + unexplained).field("on_cpu_ns", on_cpu);
    out.field("waiting_for_cpu_ns", null_unless(unexplained == 0, waiting));
    out.field("asleep_ns", null_unless(unexplained == 0, asleep));
  });
}

std::uint32_t sampling::gap_for(std::uint32_t period) noexcept {
  static thread_local std::minstd_rand random(platform::thread_id());
  return std::uniform_int_distribution<std::uint32_t>(0, 2 * (period - 1))(random);
}

}  // namespace skua::detail::profile

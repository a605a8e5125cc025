#include "profile/thread_record.hpp"

#include <algorithm>

namespace skua::detail::profile {
namespace {

using platform::thread_usage;

thread_usage plus_change(const std::optional<thread_usage>& base, const thread_usage& from,
                         const thread_usage& to) {
  thread_usage sum = base.value_or(thread_usage{0, 0});
  sum.on_cpu += between(from.on_cpu, to.on_cpu);
  if (sum.waiting_for_cpu && from.waiting_for_cpu && to.waiting_for_cpu) {
    *sum.waiting_for_cpu += between(*from.waiting_for_cpu, *to.waiting_for_cpu);
  } else {
    sum.waiting_for_cpu.reset();
  }
  return sum;
}

}  // namespace

void thread_record::switch_to(state next, std::uint64_t at) noexcept {
  if (const state previous = doing(); previous != state::absent) {
    times_[static_cast<std::size_t>(previous)].stop(at);
  }
  if (next != state::absent) {
    times_[static_cast<std::size_t>(next)].start(at);
  }
  doing_.set(next);
}

// A lost slice is better than a worker that waits for the reader.
void thread_record::keep(slice ended) noexcept {
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
    ended.thread = thread.get();
    slices_[slices_seen_++ % slices_.size()] = ended;
  }
}

std::vector<slice> thread_record::latest_slices(std::size_t most) const {
  std::vector<slice> latest;
  latest.reserve(std::min(most, slices_.size()));
  const std::scoped_lock lock(mutex_);
  for (std::size_t age = std::min({most, slices_.size(), slices_seen_}); age > 0; --age) {
    latest.push_back(slices_[(slices_seen_ - age) % slices_.size()]);
  }
  return latest;
}

void thread_record::thread_arrives() noexcept {
  const thread_usage reading = platform::own_usage();
  const std::scoped_lock lock(mutex_);
  thread.set(platform::thread_id());
  on_arrival_ = reading;
}

void thread_record::thread_leaves() noexcept {
  const thread_usage reading = platform::own_usage();
  const std::scoped_lock lock(mutex_);
  if (const auto start = std::exchange(on_arrival_, std::nullopt)) {
    of_earlier_threads_ = plus_change(of_earlier_threads_, *start, reading);
  }
}

std::optional<thread_usage> thread_record::usage() const {
  const std::scoped_lock lock(mutex_);
  if (!on_arrival_) {
    return of_earlier_threads_;
  }
  const auto reading = platform::usage_of(thread.get());
  return reading ? std::optional(plus_change(of_earlier_threads_, *on_arrival_, *reading))
                 : std::nullopt;
}

}  // namespace skua::detail::profile

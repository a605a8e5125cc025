#include "profile/pool_record.hpp"

namespace skua::detail::profile {
namespace {

// A trace has room for few slices of each thread when there are many.
std::size_t slices_kept_by(std::size_t position) { return position < 8 ? 1024 : 128; }

}  // namespace

thread_record& pool_record::worker(std::size_t number) {
  const std::scoped_lock lock(mutex_);
  while (workers_.size() <= number) {
    workers_.push_back(
        std::make_unique<thread_record>(workers_.size(), slices_kept_by(workers_.size())));
  }
  return *workers_[number];
}

thread_record& pool_record::claim_guest() {
  const std::scoped_lock lock(mutex_);
  for (const auto& each : guests_) {
    if (!each->in_use.exchange(true)) {
      return *each;
    }
  }
  return *guests_.emplace_back(
      std::make_unique<thread_record>(std::nullopt, slices_kept_by(guests_.size())));
}

std::vector<const thread_record*> pool_record::threads() const {
  std::vector<const thread_record*> all;
  const std::scoped_lock lock(mutex_);
  for (const records* kind : {&workers_, &guests_}) {
    for (const auto& each : *kind) {
      all.push_back(each.get());
    }
  }
  return all;
}

}  // namespace skua::detail::profile

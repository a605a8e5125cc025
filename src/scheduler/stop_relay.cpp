#include "scheduler/stop_relay.hpp"

#include <utility>

#include "scheduler/scheduler.hpp"

namespace skua::detail {

stop_link::stop_link(const runner& here, std::stop_source& source) noexcept
    : pool_(here.pool), source_(source) {
  if (!pool_.stop.add(*this)) {
    source_.request_stop();
  }
}

stop_link::~stop_link() { pool_.stop.remove(*this); }

void stop_relay::request_stop() noexcept {
  source_.request_stop();
  for (std::unique_lock lock(mutex_); first_ != nullptr; lock.lock()) {
    std::stop_source linked = first_->source_;  // a copy, as its task may end at any time
    unlist(*first_);
    lock.unlock();
    linked.request_stop();
  }
}

bool stop_relay::add(const stop_link& link) noexcept {
  const std::lock_guard lock(mutex_);
  if (source_.stop_requested()) {
    return false;
  }
  link.listed_at_ = &first_;
  link.next_ = std::exchange(first_, &link);
  if (link.next_ != nullptr) {
    link.next_->listed_at_ = &link.next_;
  }
  return true;
}

void stop_relay::remove(const stop_link& link) noexcept {
  const std::lock_guard lock(mutex_);
  if (link.listed_at_ != nullptr) {
    unlist(link);
  }
}

void stop_relay::unlist(const stop_link& link) noexcept {
  if (link.next_ != nullptr) {
    link.next_->listed_at_ = link.listed_at_;
  }
  *std::exchange(link.listed_at_, nullptr) = link.next_;
}

}  // namespace skua::detail

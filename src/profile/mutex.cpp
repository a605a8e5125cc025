#include <algorithm>
#include <array>
#include <skua/mutex.hpp>
#include <string_view>
#include <utility>

#include "profile/mutex_table.hpp"
#include "profile/tracker.hpp"
#include "scheduler/this_thread.hpp"

namespace skua {

constinit std::atomic<bool> detail::mutexes_are_recorded{false};

namespace {

using namespace detail::profile;

// A hold is cheaper to time than a job, and its length says less about how often it comes.
constexpr std::uint32_t longest_hold_period = 64;

// std::scoped_lock and its kin call lock() from the standard library's headers.
bool is_in_program(const std::source_location& where) {
  return !std::string_view(where.file_name()).contains("include/c++/");
}

mutex_table::place blame(const std::source_location& where, std::uint64_t waited) {
  tracker* own =
      detail::current != nullptr ? tracker::of(detail::seat_of(*detail::current)) : nullptr;
  const site_record* site = own != nullptr ? own->used_mutex(waited) : nullptr;
  if (is_in_program(where)) {
    return {where.file_name(), where.line()};
  }
  return {site != nullptr ? std::string_view(site->label) : std::string_view()};
}

}  // namespace

void mutex::lock_and_note(std::source_location where) {
  std::uint64_t waiting_since = 0;
  if (!inner_.try_lock()) {
    waiting_since = now();
    inner_.lock();
  }
  note_taken(where, waiting_since);
}

// A hold that came after a wait is always timed, and stands only for itself.
void mutex::note_taken(std::source_location where, std::uint64_t waiting_since) noexcept {
  if (waiting_since != 0) {
    const std::uint64_t at = now();
    hold_ = {at, std::max<std::uint64_t>(1, at - waiting_since), 1, where};
  } else if (untimed_left_ != 0) {
    --untimed_left_;
  } else {
    hold_ = {now(), 0, next_weight_, where};
  }
}

// The table is updated after the unlock, so that recording does not lengthen the hold. By then the
// mutex and its name may be gone.
void mutex::unlock_and_note() noexcept {
  const timed_hold timed = std::exchange(hold_, {});
  mutex_table::hold ended{.mutex = {made_at_.file_name(), made_at_.line()},
                          .waited = timed.waited,
                          .held = now() - timed.since,
                          .weight = timed.weight,
                          .on_worker = detail::this_thread::held.as_worker != nullptr};
  std::array<char, longest_name> name;
  if (name_ != nullptr && *name_ != '\0') {
    ended.mutex = {{name.data(), std::string_view(name_).copy(name.data(), name.size())}};
  }
  if (timed.waited == 0) {
    // The period starts at one, so that a mutex with few holds has them all timed.
    untimed_left_ = sampling::gap_for(
        std::min({sampling::period_for(ended.held), longest_hold_period, ++timed_holds_ / 16 + 1}));
    next_weight_ = untimed_left_ + 1;
  }
  inner_.unlock();
  ended.site = blame(timed.where, timed.waited);
  mutex_table::add(ended);
}

}  // namespace skua

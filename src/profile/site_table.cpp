#include "profile/site_table.hpp"

#include <algorithm>
#include <functional>
#include <new>

namespace skua::detail::profile {
namespace {

// The typical length is a mean over about this many jobs.
constexpr std::uint64_t remembered_jobs = 64;

// Past this backlog of a site's timed jobs, its period doubles with each further step, so that the
// ticket table lasts for a backlog of millions.
constexpr std::uint64_t free_tickets = 4096;
constexpr std::uint64_t tickets_per_doubling = 1024;
constexpr std::uint64_t most_doublings = 12;

}  // namespace

std::string label_of(std::string_view text, std::uint32_t line) {
  return line != 0 ? std::string(text) + ':' + std::to_string(line) : std::string(text);
}

site_record::site_record(const origin& from, std::size_t position)
    : index(position),
      name(shortened(from.name)),
      file(from.where.file_name()),
      function(shortened(from.where.function_name())),
      line(from.where.line()),
      kind(from.kind),
      label(index == 0     ? std::string(overflow_label)
            : name.empty() ? label_of(file, line)
                           : name),
      file_address_(from.where.file_name()) {}

std::uint32_t site_record::period() const noexcept {
  const std::uint64_t excess = between(free_tickets, tickets.get());
  const std::uint32_t for_backlog = 1U << std::min(excess / tickets_per_doubling, most_doublings);
  return std::max(for_backlog, timed.get() != 0 ? sampling::period_for(typical_length_.get()) : 1);
}

// A length is capped, so that one preempted job does not make a site of tiny ones look long. Two
// threads may lose each other's update, which does no harm.
void site_record::learn_length(std::uint64_t own_time) noexcept {
  const std::uint64_t earlier = std::min(timed.get(), remembered_jobs - 1);
  const std::uint64_t length = std::min(own_time, 2 * sampling::spacing);
  typical_length_.set(((typical_length_.get() * earlier) + length) / (earlier + 1));
}

site_table::site_table() { sites_[0] = std::make_unique<site_record>(origin{}, 0); }

site_record& site_table::find(const origin& from) noexcept {
  site_record* found = nullptr;
  slot_for(from, found);
  if (found == nullptr) [[unlikely]] {
    found = add(from);
  }
  if (found != nullptr) [[likely]] {
    return *found;
  }
  return from.name.empty() ? *sites_[0] : find({from.kind, from.where});
}

site_table::slot& site_table::slot_for(const origin& from, site_record*& found) noexcept {
  std::size_t hash = from.name.empty() ? std::size_t{from.where.line()} * 37
                                       : std::hash<std::string_view>()(shortened(from.name));
  for (;; ++hash) {
    slot& place = slots_[hash % slots_.size()];
    found = place.load(std::memory_order_acquire);  // with add()
    if (found == nullptr || found->is_for(from)) {
      return place;
    }
  }
}

site_record* site_table::add(const origin& from) noexcept {
  const auto has_room = [&] { return size_ < (from.name.empty() ? capacity : capacity_for_names); };
  std::unique_lock lock(adding_, std::defer_lock);
  if (has_room()) {
    lock.lock();
  }
  site_record* found = nullptr;
  slot& place = slot_for(from, found);
  if (found != nullptr || !has_room()) {
    return found;
  }
  const std::size_t index = size_;
  try {
    sites_[index] = std::make_unique<site_record>(from, index);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
  place = sites_[index].get();
  size_ = index + 1;
  return sites_[index].get();
}

}  // namespace skua::detail::profile

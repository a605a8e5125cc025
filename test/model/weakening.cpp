#include "weakening.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <span>

namespace skua::model {
namespace {

std::optional<ordering> taken_away;

// A fixed array, as Relacy takes memory that outlives an execution for a leak.
std::array<ordering, 128> met;
std::size_t met_count = 0;

}  // namespace

std::string_view name_of(effect kind) {
  constexpr std::array names{"acquire",     "release",     "seq_cst",
                             "light fence", "heavy fence", "full fence"};
  return names.at(static_cast<std::size_t>(kind));
}

bool in_force(const ordering& asked) {
  if (taken_away) {
    return asked != *taken_away;
  }
  const auto known = std::span(met).first(met_count);
  if (std::ranges::find(known, asked) == known.end()) {
    met.at(met_count++) = asked;
  }
  return true;
}

std::memory_order remainder_of(std::memory_order order, location where) {
  const bool acquires = order != std::memory_order_release && in_force({effect::acquire, where});
  const bool releases = order != std::memory_order_acquire && in_force({effect::release, where});
  if (acquires) {
    return releases ? std::memory_order_acq_rel : std::memory_order_acquire;
  }
  return releases ? std::memory_order_release : std::memory_order_relaxed;
}

std::memory_order remainder_of_seq_cst(std::memory_order next_strongest, location where) {
  const std::memory_order left = remainder_of(next_strongest, where);
  const bool is_whole = in_force({effect::seq_cst, where}) && left == next_strongest;
  return is_whole ? std::memory_order_seq_cst : left;
}

void weaken(const ordering& chosen) { taken_away = chosen; }

std::vector<ordering> orderings_met() { return {met.begin(), met.begin() + met_count}; }

}  // namespace skua::model

#pragma once

// Every acquire, release, seq_cst and fence in the shipped code asks here whether it is in force.
// That is how they are found, and how one at a time is taken away.

#include <atomic>
#include <cstdint>
#include <source_location>
#include <string_view>
#include <vector>

namespace skua::model {

using location = std::source_location;

enum class effect : std::uint8_t {
  acquire,
  release,
  seq_cst,
  light_fence,
  heavy_fence,
  full_fence
};

std::string_view name_of(effect kind);

// An acq_rel operation is two of these, and a seq_cst one has a further one.
struct ordering {
  effect kind;
  location where;

  [[nodiscard]] std::string_view file_name() const {
    const std::string_view path = where.file_name();
    return path.substr(path.rfind('/') + 1);
  }

  bool operator==(const ordering& other) const {
    return where.line() == other.where.line() && where.column() == other.where.column() &&
           kind == other.kind && file_name() == other.file_name();
  }
};

bool in_force(const ordering& asked);

// What is left of an acquire, a release or an acq_rel that the shipped code names.
std::memory_order remainder_of(std::memory_order order, location where = location::current());

// What is left of a seq_cst, named or implied, whose operation can otherwise be `next_strongest`.
std::memory_order remainder_of_seq_cst(std::memory_order next_strongest, location where);

// Takes one ordering away, and puts all others back.
void weaken(const ordering& chosen);

// Those that have asked before the first weaken().
std::vector<ordering> orderings_met();

}  // namespace skua::model

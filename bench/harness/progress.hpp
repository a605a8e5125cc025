// Tells the user which row runs, and about how long the rest will take.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <span>

#include "harness/plan.hpp"

namespace bench {

// A terminal gets one line that rewrites itself, and a log gets a line per row.
class progress {
 public:
  explicit progress(std::span<const planned_row> plan);

  void show(const planned_row& current);
  std::ostream& clean_line() const;

 private:
  std::span<const planned_row> plan_;
  std::size_t rows_;
  bool on_terminal_;
  std::size_t started_ = 0;
  const planned_row* shown_ = nullptr;
};

}  // namespace bench

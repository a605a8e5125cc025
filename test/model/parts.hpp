#pragma once

#include <string_view>
#include <vector>

#include "checker.hpp"

namespace skua::model {

// A piece of the library, and the trials that must notice when any ordering in its files is gone.
struct part {
  std::string_view name;
  std::vector<std::string_view> files;  // by name alone
  std::vector<trial> trials;
};

part capacity_part();
part crew_part();
part deque_part();
part future_part();
part gate_part();
part lifecycle_part();
part seclusion_part();
part sleep_part();
part strand_part();

// Not of the library: orderings that the weakening run must complain of.
part faulty_part();

}  // namespace skua::model

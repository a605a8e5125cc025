#pragma once

#include <string_view>
#include <vector>

#include "checker.hpp"

namespace skua::model {

// A piece of the library, and the trials that must notice when any ordering in its files is gone.
struct part {
  std::string_view name;
  std::vector<std::string_view> files;
  std::vector<trial> trials;
  std::vector<std::string_view> exempt_functions = {};
};

part deque_part();
part gate_part();
part sleep_part();

}  // namespace skua::model

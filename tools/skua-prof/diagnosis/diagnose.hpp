#pragma once

#include <string>
#include <vector>

#include "recording.hpp"

namespace skua::prof {

/// One reason why a pool is slow. docs/findings.md gives the rules.
struct finding {
  std::string cause;
  /// `file:line` or the given name. Empty if the cause lies with no one site.
  std::string site;
  std::string evidence;
  std::string advice;
  /// The worker time that it costs.
  double cost_ns = 0;
  /// The pool's name.
  std::string pool{};
};

/// The costliest first. A healthy run has none.
std::vector<finding> diagnose(const recording& run);

}  // namespace skua::prof

#pragma once

#include <cstdint>
#include <source_location>
#include <string_view>

namespace skua::detail {

enum class work_kind : std::uint8_t {
  execute,
  submit,
  continuation,
  timer,
  strand,
  fork,
  group,
  loop,
  coroutine,
};

// A default argument of this type is the caller's place in the source.
using site = std::source_location;

// Where a piece of work was made. The name lasts only as long as the call that passes it.
struct origin {
  work_kind kind;
  site where;
  std::string_view name{};
};

}  // namespace skua::detail

#pragma once

namespace skua::detail::profile {

// A static that is never destroyed, as threads may still use it while the process exits.
template <class T>
union immortal {
  constexpr immortal() : value() {}
  immortal(const immortal&) = delete;
  immortal& operator=(const immortal&) = delete;
  ~immortal() {}  // NOLINT(modernize-use-equals-default): that would be deleted

  T value;
};

}  // namespace skua::detail::profile

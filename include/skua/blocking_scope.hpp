#pragma once

#include <skua/detail/export.hpp>

namespace skua {

// Put one in a task before a call that may block for long: while it lives, a spare thread may run
// the pool's other tasks. Scopes nest, and do nothing on a thread that is not a worker.
class SKUA_API blocking_scope {
 public:
  [[nodiscard]] blocking_scope() noexcept;
  blocking_scope(const blocking_scope&) = delete;
  blocking_scope& operator=(const blocking_scope&) = delete;
  ~blocking_scope();
};

}  // namespace skua

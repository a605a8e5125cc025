#pragma once

// What an adapter to another framework needs of a pool.

#include <memory>
#include <skua/detail/export.hpp>
#include <skua/detail/runner.hpp>

namespace skua::detail {

// While the result lives, a pool that is shut down does not end, and takes request::held. Null if
// it is too late for that. shutdown_now() voids every hold.
SKUA_API std::shared_ptr<void> hold(scheduler& pool);

// The pool's one attached object, made on first use and destroyed after its threads have ended.
SKUA_API void* attachment_of(scheduler& pool, std::shared_ptr<void> (*make)(scheduler&));

}  // namespace skua::detail

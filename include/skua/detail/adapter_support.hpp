#pragma once

// What an adapter to another framework needs of a pool.

#include <memory>
#include <skua/detail/export.hpp>
#include <skua/detail/runner.hpp>

namespace skua::detail {

// While the result lives, a pool that is shut down does not end, and takes request::held. Null if
// it is too late for that. shutdown_now() voids every hold.
SKUA_API std::shared_ptr<void> hold(scheduler& pool);

// For a request::held that was refused. Throws rejected_error, unless the pool has holds or the
// caller knows of one that came too late. The error then goes to on_error, or after shutdown_now()
// nowhere.
SKUA_API void refuse_held(scheduler& pool, bool has_late_hold);

// The pool's one attached object, made on first use and destroyed after its threads have ended.
SKUA_API void* attachment_of(scheduler& pool, std::shared_ptr<void> (*make)(scheduler&));

}  // namespace skua::detail

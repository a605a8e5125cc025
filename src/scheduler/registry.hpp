#pragma once

// The process's pools. A future names its pool by id, which unlike a pointer costs nothing to hold
// and is safe after the pool is gone.

#include <cstdint>
#include <memory>
#include <skua/detail/export.hpp>
#include <vector>

namespace skua::detail {

class scheduler;

namespace registry {

// Never zero.
SKUA_API std::uint32_t new_id() noexcept;

SKUA_API void add(scheduler& pool);
SKUA_API void remove(const scheduler& pool) noexcept;
SKUA_API std::shared_ptr<scheduler> find(std::uint32_t id) noexcept;
SKUA_API std::vector<std::shared_ptr<scheduler>> all();

}  // namespace registry
}  // namespace skua::detail

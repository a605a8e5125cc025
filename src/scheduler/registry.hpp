#pragma once

// The process's pools. A future names its pool by id, which unlike a pointer costs nothing to hold
// and is safe after the pool is gone.

#include <cstdint>
#include <memory>
#include <vector>

namespace skua::detail {

class scheduler;

namespace registry {

// Never zero.
std::uint32_t new_id() noexcept;

void add(scheduler& pool);
void remove(const scheduler& pool) noexcept;
std::shared_ptr<scheduler> find(std::uint32_t id) noexcept;
std::vector<std::shared_ptr<scheduler>> all();

}  // namespace registry
}  // namespace skua::detail

#pragma once

// What the process's skua::mutexes did during the recording. Any thread may call these.

#include <cstdint>
#include <string_view>

#include "profile/json.hpp"

namespace skua::detail::profile::mutex_table {

// A name, or a file if the line is not zero.
struct place {
  std::string_view text;
  std::uint32_t line = 0;
};

// One timed hold. The times are nanoseconds.
struct hold {
  place mutex;
  std::uint64_t waited = 0;
  std::uint64_t held = 0;
  std::uint64_t weight = 0;  // the holds that it stands for; its wait stands only for itself
  bool on_worker = false;
  place site{};  // empty if it is not known
};

void open() noexcept;
void close() noexcept;
// For the only thread of a forked child.
void forget_parents_holds() noexcept;

void add(const hold& ended) noexcept;
void write(json& out);

}  // namespace skua::detail::profile::mutex_table

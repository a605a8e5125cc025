#pragma once

// Every acquire, release and fence in the shipped code asks here whether it is in force. That is
// how they are found, and how one at a time is taken away.

#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace skua::model {

struct site {
  const char* file;
  unsigned line;
  std::string_view function;

  static constexpr site here(const char* file = __builtin_FILE(), unsigned line = __builtin_LINE(),
                             const char* function = __builtin_FUNCTION()) {
    return {file, line, function};
  }

  [[nodiscard]] std::string_view file_name() const {
    const std::string_view path = file;
    return path.substr(path.rfind('/') + 1);
  }
  [[nodiscard]] std::string_view function_name() const {
    return function.substr(0, function.find('<'));
  }

  bool operator==(const site& other) const {
    return line == other.line && file_name() == other.file_name();
  }
};

enum class effect : std::uint8_t { acquire, release, light_fence, heavy_fence };

std::string_view name_of(effect kind);

// An acq_rel operation is two of these.
struct ordering {
  effect kind;
  site where;

  bool operator==(const ordering&) const = default;
};

bool in_force(const ordering& asked);

// What is left of an order that the shipped code names.
std::memory_order remainder_of(std::memory_order order, site where = site::here());

// Takes one ordering away, and puts all others back.
void weaken(std::optional<ordering> chosen);

// Those that have asked so far.
std::vector<ordering> orderings_met();

}  // namespace skua::model

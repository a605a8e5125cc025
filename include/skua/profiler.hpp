#pragma once

#include <cstdint>
#include <skua/detail/export.hpp>
#include <string>

namespace skua {

// Records every pool and skua::mutex of the process, for skua-prof and Perfetto to read. Setting
// SKUA_PROFILE to a path does the same for a whole run.
//
// A process has one recording at a time: a profiler that starts while it runs gets a copy of it,
// from its beginning.
class SKUA_API profiler {
 public:
  // Starts. If the path cannot be written, it says so on stderr and records nothing.
  explicit profiler(const std::string& path) noexcept;

  profiler(const profiler&) = delete;
  profiler& operator=(const profiler&) = delete;
  ~profiler() { stop(); }

  [[nodiscard]] bool recording() const noexcept { return output_ != 0; }

  // Writes the file for the last time. False if that failed, or if it was not recording.
  bool stop() noexcept;

 private:
  std::uint64_t output_ = 0;
};

}  // namespace skua

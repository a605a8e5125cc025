#pragma once

#include <cstddef>
#include <string>

#include "files.hpp"
#include "recording.hpp"

namespace skua::prof {

/// The newest format that this reader knows.
inline constexpr int format_version = 1;

/// Far above what the recorder writes, and low enough for any machine to read.
inline constexpr std::size_t size_limit_in_mib = 256;

/// Reads a file or a pipe. If the summary is whole, damage after it is only noted in the result.
/// Every string in the result is valid UTF-8. Throws `unreadable`.
recording read_recording(const std::string& path);

/// The same for a file's contents.
recording parse_recording(std::string text);

}  // namespace skua::prof

#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace skua::inline presentation {

/// Nothing in the file can be reported. The message names the cause.
class unreadable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reads a file or a pipe. Throws `unreadable`, whose message leaves the path to the caller.
std::string read_file(const std::string& path, std::size_t size_limit_in_mib);

/// Throws std::system_error, which names the file.
void write_file(const std::string& path, const std::string& text);

/// The same, but an empty path is standard output.
void write_report(const std::string& path, const std::string& text);

/// False if either does not exist.
bool same_file(const std::string& one, const std::string& other);

}  // namespace skua::inline presentation

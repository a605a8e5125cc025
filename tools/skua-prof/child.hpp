#pragma once

#include <string>
#include <vector>

namespace skua::prof {

/// How a program ended: with an exit status, or by a signal if `signal` is not 0.
struct ending {
  int status = 0;
  int signal = 0;
};

/// Runs a program, found on PATH, with this process's streams and one more environment variable.
/// Until it ends, signals sent to this process go to it. After that they are held back, so that a
/// second Ctrl-C does not cost the report. Throws std::system_error if it cannot start.
ending run_child(std::vector<std::string> command, const std::string& variable,
                 const std::string& value);

/// Ends this process in the same way. A shell tells death by SIGINT from status 130, and stops a
/// loop only for the first.
[[noreturn]] void end_like(ending child);

}  // namespace skua::prof

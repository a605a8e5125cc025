#pragma once

#include <string>
#include <vector>

#include "child.hpp"

namespace skua::prof {

/// Writes the report on a recording to a file, or to standard output if `output` is empty.
/// `format` is text, json or html. Throws std::runtime_error with a message for the user.
void report(const std::string& input, const std::string& format, const std::string& output);

/// Records a program into `output`, then prints the text report on standard error. Gives the
/// program's ending, or if it could not be started, the status that `env` would give.
ending run(const std::vector<std::string>& command, const std::string& output);

/// Prints one line on standard error.
void complain(const std::string& message);

}  // namespace skua::prof

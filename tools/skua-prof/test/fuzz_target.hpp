#pragma once

#include <string>

namespace skua::prof::test {

/// Reads a file's contents, diagnoses them and makes all three reports. False if the reader refuses
/// the file. Throws if a report is malformed.
bool check_reports_on(const std::string& file);

}  // namespace skua::prof::test

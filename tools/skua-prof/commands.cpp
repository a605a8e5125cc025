#include "commands.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <map>
#include <system_error>

#include "files.hpp"
#include "printable.hpp"
#include "reader.hpp"
#include "report/report.hpp"

namespace skua::prof {
namespace {

namespace fs = std::filesystem;

constexpr int cannot_record = 125;
constexpr int cannot_execute = 126;
constexpr int not_found = 127;

std::string report_on(const std::string& input, const std::string& format) {
  const recording recorded = read_recording(input);
  const auto render = format == "json" ? json_report : format == "html" ? html_report : text_report;
  return render(recorded, diagnose(recorded));
}

/// Empties the file, so that an earlier run cannot pass for this one, and so that a bad path shows
/// before the program starts. Gives a path that holds if the program changes directory.
std::string prepare_recording(const std::string& output, const std::string& program) {
  std::error_code missing;
  if (fs::exists(output, missing) && !fs::is_regular_file(output, missing)) {
    throw std::runtime_error("cannot record into " + output + ": it is not a regular file");
  }
  if (same_file(output, program)) {
    throw std::runtime_error("cannot record into " + output + ": it is the program");
  }
  write_file(output, "");
  return fs::canonical(output).string();
}

bool remove_if_empty(const std::string& path) {
  std::error_code missing;
  const bool empty = fs::is_empty(path, missing);
  if (empty) {
    fs::remove(path, missing);
  }
  return empty;
}

using file_times = std::map<fs::path, fs::file_time_type>;

/// A process that finds `app.json` taken by another records into `app.PID.json`.
file_times recordings_beside(const fs::path& path) {
  const std::string prefix = path.stem().string() + ".";
  file_times found;
  std::error_code unlisted;
  for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path(), unlisted)) {
    const std::string name = entry.path().filename().string();
    const std::size_t end =
        std::min(name.find_first_not_of("0123456789", prefix.size()), name.size());
    if (name.starts_with(prefix) && end > prefix.size() && name.substr(end) == path.extension()) {
      found[entry.path()] = entry.last_write_time(unlisted);
    }
  }
  return found;
}

void name_other_recordings(const fs::path& path, const file_times& earlier) {
  for (const auto& [other, time] : recordings_beside(path)) {
    if (!earlier.contains(other) || earlier.at(other) != time) {
      complain("another process recorded into " + other.string());
    }
  }
}

}  // namespace

void complain(const std::string& message) {
  std::cerr << "skua-prof: " << printable(message) << '\n';
}

void report(const std::string& input, const std::string& format, const std::string& output) {
  if (same_file(input, output)) {
    throw std::runtime_error("the report would overwrite the recording " + input);
  }
  write_report(output, report_on(input, format));
}

ending run(const std::vector<std::string>& command, const std::string& output) {
  std::string path;
  file_times earlier;
  ending ended{.status = cannot_record};
  try {
    path = prepare_recording(output, command.front());
    earlier = recordings_beside(path);
  } catch (const std::exception& error) {
    complain(error.what());
    return ended;
  }
  try {
    ended = run_child(command, "SKUA_PROFILE", path);
  } catch (const std::system_error& error) {
    complain(error.what());
    remove_if_empty(path);
    const bool missing = error.code() == std::errc::no_such_file_or_directory;
    return {.status = missing ? not_found : cannot_execute};
  }
  if (remove_if_empty(path)) {
    complain("no pool was recorded: " + command.front() +
             " made no skua::thread_pool, is setuid, or cleared SKUA_PROFILE");
    return ended;
  }
  // The status is the program's, whatever becomes of the report.
  try {
    std::cerr << '\n' + report_on(path, "text") << '\n';
    complain("the recording is in " + output);
    name_other_recordings(path, earlier);
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return ended;
}

}  // namespace skua::prof

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <string>

#include "platform/cpus.hpp"

namespace skua::platform {
namespace {

namespace fs = std::filesystem;

enum class version { one, two };

bool lists_cpu(const std::string& comma_separated) {
  return ("," + comma_separated + ",").contains(",cpu,");
}

// The lines of /proc/self/cgroup are `id:controllers:path`. Version 2 names no controllers.
std::optional<fs::path> own_cgroup(const fs::path& root, version wanted) {
  std::ifstream file(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(file, id, ':') && std::getline(file, controllers, ':') &&
         std::getline(file, path)) {
    if (wanted == version::two ? controllers.empty() : lists_cpu(controllers)) {
      return path;
    }
  }
  return std::nullopt;
}

// No limit is "max" in version 2, and -1 in version 1.
std::optional<double> quota_in(const fs::path& folder, version kind) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (kind == version::two) {
    std::ifstream(folder / "cpu.max") >> quota >> period;
  } else {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) {
    return std::nullopt;
  }
  return static_cast<double>(quota) / static_cast<double>(period);
}

struct cgroup_mount {
  version kind;
  fs::path top;  // the cgroup that shows at the mount point
  fs::path point;
};

// mountinfo writes a space, a tab, a newline or a backslash as a backslash and three octal digits.
std::string unescaped(std::string text) {
  for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 1)) {
    const std::string digits = text.substr(at + 1, 3);
    text.replace(at, 4, 1, static_cast<char>(std::strtol(digits.c_str(), nullptr, 8)));
  }
  return text;
}

// A line of mountinfo is `id parent device top point options... - type source options`.
std::optional<cgroup_mount> cpu_mount(const std::string& line) {
  std::istringstream fields(line);
  std::string skipped;
  std::string top;
  std::string point;
  fields >> skipped >> skipped >> skipped >> top >> point;
  while (fields >> skipped && skipped != "-") {
  }
  std::string type;
  std::string options;
  fields >> type >> skipped >> options;
  if (type == "cgroup2") {
    return cgroup_mount{version::two, unescaped(top), unescaped(point)};
  }
  if (type == "cgroup" && lists_cpu(options)) {
    return cgroup_mount{version::one, unescaped(top), unescaped(point)};
  }
  return std::nullopt;
}

struct cpu_limit {
  double quota;
  fs::path folder;
};

std::optional<cpu_limit> tightest_limit(const fs::path& root) {
  if (root.empty()) {
    return std::nullopt;
  }
  std::optional<cpu_limit> tightest;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const auto mount = cpu_mount(line);
    const auto own = mount ? own_cgroup(root, mount->kind) : std::nullopt;
    if (!own) {
      continue;
    }
    const fs::path below = own->lexically_relative(mount->top);
    if (below.empty() || *below.begin() == "..") {
      continue;  // our cgroup is outside what this mount shows
    }
    fs::path folder = root / mount->point.relative_path();
    for (const fs::path& step : "." / below) {
      folder /= step;
      const auto quota = quota_in(folder, mount->kind);
      if (quota && (!tightest || *quota < tightest->quota)) {
        tightest = cpu_limit{*quota, folder};
      }
    }
  }
  return tightest;
}

}  // namespace

std::optional<std::size_t> cgroup_cpu_quota(const fs::path& root) {
  const auto limit = tightest_limit(root);
  return limit ? std::optional(static_cast<std::size_t>(std::ceil(limit->quota))) : std::nullopt;
}

// The time is throttled_usec in version 2, and throttled_time, in nanoseconds, in version 1.
std::optional<cpu_throttling> cgroup_throttling(const fs::path& root) {
  const auto limit = tightest_limit(root);
  if (!limit) {
    return std::nullopt;
  }
  std::map<std::string, std::uint64_t> totals;
  std::ifstream file(limit->folder / "cpu.stat");
  for (std::string name; file >> name;) {
    file >> totals[name];
  }
  if (!totals.contains("nr_throttled")) {
    return std::nullopt;
  }
  return cpu_throttling{limit->quota, totals["nr_periods"], totals["nr_throttled"],
                        (totals["throttled_usec"] * 1000) + totals["throttled_time"]};
}

}  // namespace skua::platform

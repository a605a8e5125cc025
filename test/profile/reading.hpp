#pragma once

#include <gtest/gtest.h>

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <stdexcept>
#include <string>

#include "support/sync.hpp"

namespace skua::test {

using nlohmann::json;

/// A test with a folder of its own.
class with_folder : public testing::Test {
 public:
  with_folder() { std::filesystem::create_directory(folder); }
  ~with_folder() override { std::filesystem::remove_all(folder); }

  const std::filesystem::path folder = std::filesystem::path(testing::TempDir()) /
                                       ("skua-profile-" + std::to_string(std::random_device()()));
  const std::string path = (folder / "run.json").string();
};

/// Throws unless the file is strict JSON in UTF-8.
inline json read_recording(const std::string& path) {
  // On Windows, a reader and the writer that replaces the file lock each other out.
  std::string text;
  EXPECT_TRUE(eventually([&] {
    std::ifstream file(path);
    const bool is_locked = !file && errno == EACCES;
    std::getline(file, text, '\0');
    return !is_locked;
  }));
  return json::parse(text);
}

inline json read_summary(const std::string& path) { return read_recording(path).at("skua"); }

/// The first of the objects in which `key` has this value.
inline json find_by(const json& objects, const std::string& key, const json& value) {
  for (const json& each : objects) {
    if (each.at(key) == value) {
      return each;
    }
  }
  throw std::out_of_range("no " + key + " is " + value.dump());
}

inline std::uint64_t sum_over(const json& objects, const std::string& key) {
  std::uint64_t sum = 0;
  for (const json& each : objects) {
    sum += each.at(key).get<std::uint64_t>();
  }
  return sum;
}

}  // namespace skua::test

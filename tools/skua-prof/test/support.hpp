#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "reader.hpp"
#include "report/report.hpp"

namespace skua::prof::test {

inline std::string contents(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

/// A small recording: the pool "skua" of two workers, with the sites "decode" and "app.cpp:34".
inline std::string fixture() { return contents(SKUA_PROF_TEST_DIR "/recording.json"); }

inline std::string replaced(std::string text, const std::string& old, const std::string& with) {
  EXPECT_NE(text.find(old), std::string::npos) << old;
  for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size())) {
    text.replace(at, old.size(), with);
  }
  return text;
}

inline testing::AssertionResult has(const std::string& text, const std::string& part) {
  return testing::AssertionResult(text.contains(part)) << "looked for '" << part << "' in:\n"
                                                       << text.substr(0, 5000);
}

/// The fixture, with every name set to what the reports must show as `shown_name`.
inline recording with_awkward_names() {
  std::string text = fixture();
  for (const char* name : {"\"app\"", "\"decode\"", "\"execute\"", "\"cache\""}) {
    text = replaced(text, name,
                    R"("\"'</script><b>&lt;\u001b\n\u0000\u009b\u202e)"
                    "\xff日本\"");
  }
  recording recorded = parse_recording(text);
  recorded.pools.at(0).name = recorded.program;
  return recorded;
}

inline constexpr const char* shown_name = R"("'</script><b>&lt;\u001b\u000a\u0000\u009b\u202e)"
                                          "\uFFFD日本";

inline std::vector<finding> findings_about(const std::string& name) {
  return {{"lock_contention", name, "seen in " + name, "change " + name, 2e9, name},
          {"overload", "", "the queue grew", "bound it", 1e6, name}};
}

struct outcome {
  /// The exit status, or minus the signal.
  int status;
  std::string out;
  std::string err;
};

inline int status_from(int raw) { return WIFEXITED(raw) ? WEXITSTATUS(raw) : -WTERMSIG(raw); }

/// A test with a folder of its own, which holds the fixture as fixture.json.
class in_folder : public testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::remove_all(folder_);
    std::filesystem::create_directories(folder_);
    write("fixture.json", fixture());
  }

  void TearDown() override { std::filesystem::remove_all(folder_); }

  void write(const std::string& name, const std::string& text) const {
    std::ofstream(folder_ / name) << text;
  }

  /// Runs a command in the folder, in place of the shell.
  outcome shell(const std::string& command) const {
    const std::string line = "cd '" + folder_.string() + "' && exec >out 2>err " + command;
    const int raw = std::system(line.c_str());  // NOLINT(concurrency-mt-unsafe): one thread.
    return {status_from(raw), contents(folder_ / "out"), contents(folder_ / "err")};
  }

  outcome prof(const std::string& arguments) const { return shell("'" SKUA_PROF "' " + arguments); }

  // Not in /tmp, which a browser from a snap cannot see.
  const std::filesystem::path folder_ = std::filesystem::absolute(
      std::string("scratch.") + testing::UnitTest::GetInstance()->current_test_info()->name());
};

}  // namespace skua::prof::test

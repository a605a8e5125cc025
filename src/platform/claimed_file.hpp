#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <string_view>

namespace skua::platform {

// A file that only its claimant rewrites. A reader sees the whole of one version, even if the
// process is killed. The calls throw std::system_error.
class claimed_file {
 public:
  // Creates the file if need be. Null if it has another claimant, in any process.
  static std::unique_ptr<claimed_file> claim(const std::filesystem::path& path);

  claimed_file(const claimed_file&) = delete;
  claimed_file& operator=(const claimed_file&) = delete;
  ~claimed_file() { let_go(); }

  // True if it has content that was written since this program was loaded.
  [[nodiscard]] bool is_fresh() const;

  void replace(std::string_view content);

  // In a forked child, this leaves the claim to the parent.
  void let_go() noexcept { hold(-1); }

 private:
  explicit claimed_file(std::filesystem::path path) : path_(std::move(path)) {}

  // Throws errno.
  static void require(bool succeeded);

  // Where a version is written before it takes the path.
  [[nodiscard]] std::filesystem::path draft_path() const {
    return std::filesystem::path(path_) += ".skua-new";
  }

  // Creates the file, and makes the path absolute.
  bool try_claim();
  void hold(int descriptor) noexcept;

  std::filesystem::path path_;
  std::atomic<int> descriptor_{-1};  // to hold it open is to have the claim
};

}  // namespace skua::platform

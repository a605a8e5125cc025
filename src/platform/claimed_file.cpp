#include "platform/claimed_file.hpp"

#include <cerrno>
#include <system_error>

namespace skua::platform {
namespace {

namespace fs = std::filesystem;

fs::file_time_type load_time() {
  static const auto time = fs::file_time_type::clock::now();
  return time;
}

[[maybe_unused]] const auto noted_at_load = load_time();

}  // namespace

std::unique_ptr<claimed_file> claimed_file::claim(const fs::path& path) {
  // Renaming over a device or a pipe would destroy it.
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    throw std::system_error(std::make_error_code(
        fs::is_directory(path) ? std::errc::is_a_directory : std::errc::operation_not_supported));
  }
  std::unique_ptr<claimed_file> file(new claimed_file(path));
  return file->try_claim() ? std::move(file) : nullptr;
}

bool claimed_file::is_fresh() const {
  const auto written = fs::last_write_time(path_);
  return fs::file_size(path_) != 0 && written > load_time() &&
         written <= fs::file_time_type::clock::now();
}

void claimed_file::require(bool succeeded) {
  if (!succeeded) {
    throw std::system_error(errno, std::generic_category());
  }
}

}  // namespace skua::platform

#include "platform/claimed_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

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

void require(bool succeeded) {
  if (!succeeded) {
    throw std::system_error(errno, std::generic_category());
  }
}

}  // namespace

std::unique_ptr<claimed_file> claimed_file::claim(const fs::path& path) {
  // Renaming over a device or a pipe would destroy it.
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    throw std::system_error(std::make_error_code(
        fs::is_directory(path) ? std::errc::is_a_directory : std::errc::operation_not_supported));
  }
  std::unique_ptr<claimed_file> file(new claimed_file(path));
  file->open_file(O_NONBLOCK);
  // So that links are kept, and the program may change its working directory.
  file->path_ = fs::canonical(path);

  // A version that is no longer linked was replaced just now, by its claimant.
  struct stat status{};
  const bool claimed =
      file->try_lock() && fstat(file->descriptor_, &status) == 0 && status.st_nlink != 0;
  return claimed ? std::move(file) : nullptr;
}

bool claimed_file::is_fresh() const {
  const auto written = fs::last_write_time(path_);
  return fs::file_size(path_) != 0 && written > load_time() &&
         written <= fs::file_time_type::clock::now();
}

void claimed_file::replace(std::string_view content) {
  claimed_file next(fs::path(path_) += ".skua-new");
  unlink(next.path_.c_str());
  next.open_file(O_EXCL);
  try {
    require(next.try_lock());
    struct stat status{};
    if (fstat(descriptor_, &status) == 0) {
      fchmod(next.descriptor_, status.st_mode & ACCESSPERMS);
    }
    while (!content.empty()) {
      const ssize_t written = write(next.descriptor_, content.data(), content.size());
      require(written > 0 || errno == EINTR);
      content.remove_prefix(written > 0 ? static_cast<std::size_t>(written) : 0);
    }
    // The kernel's own stamp is too coarse for is_fresh().
    std::error_code ignored;
    fs::last_write_time(next.path_, fs::file_time_type::clock::now(), ignored);
    fs::rename(next.path_, path_);
  } catch (...) {
    unlink(next.path_.c_str());
    throw;
  }
  hold(next.descriptor_.exchange(-1));
}

void claimed_file::open_file(int flags) {
  const int descriptor = open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, DEFFILEMODE);
  require(descriptor >= 0);
  hold(descriptor);
}

// A file system that has no locks gives the file to whoever asks.
bool claimed_file::try_lock() const noexcept {
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void claimed_file::hold(int descriptor) noexcept {
  if (const int previous = descriptor_.exchange(descriptor); previous >= 0) {
    close(previous);
  }
}

}  // namespace skua::platform

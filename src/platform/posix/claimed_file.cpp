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

int open_file(const fs::path& path, int flags) {
  return open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, DEFFILEMODE);
}

// A file system that has no locks gives the file to whoever asks.
bool try_lock(int descriptor) {
  return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

}  // namespace

bool claimed_file::try_claim() {
  hold(open_file(path_, O_NONBLOCK));
  require(descriptor_ >= 0);
  // So that links are kept, and the program may change its working directory.
  path_ = fs::canonical(path_);

  // A version that is no longer linked was replaced just now, by its claimant.
  struct stat status{};
  return try_lock(descriptor_) && fstat(descriptor_, &status) == 0 && status.st_nlink != 0;
}

void claimed_file::replace(std::string_view content) {
  claimed_file next(draft_path());
  unlink(next.path_.c_str());
  next.hold(open_file(next.path_, O_EXCL));
  require(next.descriptor_ >= 0);
  try {
    require(try_lock(next.descriptor_));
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

void claimed_file::hold(int descriptor) noexcept {
  if (const int previous = descriptor_.exchange(descriptor); previous >= 0) {
    close(previous);
  }
}

}  // namespace skua::platform

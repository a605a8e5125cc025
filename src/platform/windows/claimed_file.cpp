// Windows cannot replace a file that is open, so the claim is not a lock on it. It is a kernel
// object that is named after the path, and that ends with its process.

#include "platform/claimed_file.hpp"

#include <windows.h>

#include <chrono>
#include <fstream>
#include <string>
#include <system_error>

namespace skua::platform {
namespace {

namespace fs = std::filesystem;

// How long to wait for a reader or a virus scanner to close the file.
constexpr std::chrono::seconds longest_reading{1};

std::wstring claim_name(const fs::path& path) {
  std::wstring folded = fs::path(path).make_preferred().native();
  CharLowerBuffW(folded.data(), static_cast<DWORD>(folded.size()));
  return L"skua-file-" + std::to_wstring(std::hash<std::wstring>()(folded));
}

[[noreturn]] void throw_from_windows(DWORD error) {
  throw std::system_error(static_cast<int>(error), std::system_category());
}

void move_over(const fs::path& from, const fs::path& to) {
  const auto limit = std::chrono::steady_clock::now() + longest_reading;
  while (!MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING)) {
    const DWORD error = GetLastError();
    const bool is_open = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION;
    if (!is_open || std::chrono::steady_clock::now() > limit) {
      throw_from_windows(error);
    }
    Sleep(1);
  }
}

}  // namespace

bool claimed_file::try_claim() {
  // The claimant, if there is one, may be replacing the file: so the claim comes first.
  path_ = fs::weakly_canonical(fs::absolute(path_));
  HANDLE claim = CreateEventW(nullptr, TRUE, FALSE, claim_name(path_).c_str());
  const DWORD error = GetLastError();
  if (claim == nullptr) {
    throw_from_windows(error);
  }
  hold(HandleToLong(claim));  // a handle has 32 significant bits
  if (error == ERROR_ALREADY_EXISTS) {
    return false;
  }
  require(std::ofstream(path_, std::ios::app).is_open());
  return true;
}

void claimed_file::replace(std::string_view content) {
  const fs::path draft = draft_path();
  try {
    std::ofstream file(draft, std::ios::binary);
    file << content;
    file.close();
    require(file.good());
    move_over(draft, path_);
  } catch (...) {
    DeleteFileW(draft.c_str());
    throw;
  }
}

void claimed_file::hold(int descriptor) noexcept {
  if (const int previous = descriptor_.exchange(descriptor); previous >= 0) {
    CloseHandle(LongToHandle(previous));
  }
}

}  // namespace skua::platform

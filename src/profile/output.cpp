#include "profile/output.hpp"

#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "platform/process.hpp"

namespace skua::detail::profile {
namespace {

// MinGW would read a std::string as Latin-1. On POSIX systems the bytes stay as they are.
std::filesystem::path from_utf8(const std::string& text) {
  return std::u8string(text.begin(), text.end());
}

}  // namespace

void report_failure(std::string_view path, const std::exception& error) noexcept {
  const auto print = [&](const char* reason) {
    std::fprintf(stderr, "skua: cannot write the recording to \"%.*s\": %s\n",
                 static_cast<int>(path.size()), path.data(), reason);
  };
  try {
    const auto* from_system = dynamic_cast<const std::system_error*>(&error);
    print(from_system != nullptr ? from_system->code().message().c_str() : error.what());
  } catch (const std::bad_alloc&) {
    print(error.what());
  }
}

output::output(std::string path, source from)
    : path_(std::move(path)), from_(from), file_(platform::claimed_file::claim(from_utf8(path_))) {
  if (file_ == nullptr || (is_from_environment() && file_->is_fresh())) {
    std::filesystem::path own = from_utf8(path_);
    own.replace_extension(
        from_utf8(std::to_string(platform::process_id()) + own.extension().string()));
    path_ = own.string();
    file_ = platform::claimed_file::claim(own);
  }
  if (file_ == nullptr) {
    throw std::system_error(std::make_error_code(std::errc::device_or_resource_busy));
  }
}

bool output::write(std::string_view text) noexcept {
  try {
    file_->replace(text);
    return true;
  } catch (const std::exception& error) {
    fail(error);
    return false;
  }
}

void output::fail(const std::exception& error) noexcept {
  if (!std::exchange(has_failed_, true)) {
    report_failure(path_, error);
  }
}

}  // namespace skua::detail::profile

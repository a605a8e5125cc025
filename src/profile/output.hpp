#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <string_view>

#include "platform/claimed_file.hpp"

namespace skua::detail::profile {

// The one line on stderr.
void report_failure(std::string_view path, const std::exception& error) noexcept;

// A file that a recording goes to.
class output {
 public:
  // Other processes inherit SKUA_PROFILE, so a path from there is given up if one of them has
  // already written it.
  enum class source : std::uint8_t { code, environment };

  // If the path is taken, `app.json` becomes `app.PID.json`. Throws std::system_error.
  output(std::string path, source from);

  [[nodiscard]] bool is_from_environment() const noexcept { return from_ == source::environment; }

  // Only the first failure is reported.
  bool write(std::string_view text) noexcept;
  void fail(const std::exception& error) noexcept;

  void leave_to_parent() noexcept { file_->let_go(); }

 private:
  std::string path_;
  source from_;
  std::unique_ptr<platform::claimed_file> file_;
  bool has_failed_ = false;
};

}  // namespace skua::detail::profile

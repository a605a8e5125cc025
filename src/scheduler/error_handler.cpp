#include "scheduler/error_handler.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <skua/detail/shared_error.hpp>
#include <string_view>

namespace skua::detail {
namespace {

// Needs no memory, as the error may be that there is none. Control characters become spaces, so
// that the text stays on one line and cannot drive a terminal.
void print_line(const char* heading, std::string_view text) noexcept {
  std::array<char, 1024> line{};
  std::ranges::replace_copy_if(
      text.substr(0, line.size() - 1), line.begin(),
      [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  static_cast<void>(std::fprintf(stderr, "skua: %s: %s\n", heading, line.data()));
}

void print(const char* heading, const std::exception_ptr& error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& known) {
    print_line(heading, known.what());
  } catch (...) {
    print_line(heading, "not a std::exception");
  }
}

}  // namespace

void call_error_handler(const error_handler* handler, std::exception_ptr error) noexcept {
  if (handler == nullptr || !*handler) {
    print("unhandled exception", error);
    return;
  }
  outlast_handler(error);  // which may pass it to another thread
  try {
    (*handler)(std::move(error));
  } catch (...) {
    print("on_error threw", std::current_exception());
  }
}

}  // namespace skua::detail

#pragma once

#include <cstddef>
#include <cstdint>

namespace http_server {

struct settings {
  std::uint16_t port = 8080;  // 0: any free one
  std::size_t threads = 8;
  std::size_t capacity = 64;
  bool classic = false;
  bool shed = false;
  int timeout_seconds = 5;
};

}  // namespace http_server

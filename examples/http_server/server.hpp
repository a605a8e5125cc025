#pragma once

#include "settings.hpp"

namespace http_server {

// Serves until SIGINT or SIGTERM, then finishes the connections that the pool has accepted. Call it
// before any other thread starts. Throws std::runtime_error if it cannot listen.
void serve(const settings& chosen);

}  // namespace http_server

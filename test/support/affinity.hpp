#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <functional>

#include "support/sync.hpp"
#include "support/system.hpp"

namespace skua::test {

/// Runs `body` on an outside thread that may use one CPU only.
inline void run_pinned(const std::function<void()>& body) {
  run_on_threads(1, [&](std::size_t) {
    ASSERT_TRUE(pin_this_thread(this_thread_cpus().front()));
    body();
  });
}

}  // namespace skua::test

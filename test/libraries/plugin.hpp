#pragma once

// What the two libraries offer the host, which knows nothing of skua.

#include <cstdio>
#include <cstdlib>
#include <source_location>

namespace skua {
class thread_pool;
}  // namespace skua

#pragma GCC visibility push(default)
extern "C" {

// The owner. It uses little of skua, so it takes only part of a static one.
skua::thread_pool* make_pool();
void run_a_task(skua::thread_pool* pool);
void destroy_pool(skua::thread_pool* pool);

// The user.
void use_every_feature(skua::thread_pool* pool);
void expect_to_be_refused(skua::thread_pool* pool);
}
#pragma GCC visibility pop

inline void check(bool holds, std::source_location where = std::source_location::current()) {
  if (!holds) {
    std::fprintf(stderr, "%s:%u: failed\n", where.file_name(), where.line());
    std::abort();
  }
}

#pragma once

#include <cstdint>
#include <functional>
#include <skua/profiler.hpp>
#include <skua/thread_pool.hpp>
#include <source_location>
#include <string>
#include <utility>

#include "profile/reading.hpp"

namespace skua::test {

inline constexpr std::uint64_t one_ms = 1'000'000;

class profiling : public with_folder {
 protected:
  // Records a pool from before its start until after its end, and gives its summary.
  json record(pool_options options, const std::function<void(thread_pool&)>& body) {
    profiler recorder(path);
    options.name = "subject";
    {
      thread_pool pool(std::move(options));
      body(pool);
    }
    EXPECT_TRUE(recorder.stop());
    return find_by(read_summary(path).at("pools"), "name", "subject");
  }

  json record_site(const std::function<void(thread_pool&)>& task) {
    const json pool = record({.threads = 2}, [&](thread_pool& subject) {
      subject.submit([&] { task(subject); }, {.name = "site"}).get();
    });
    return find_by(pool.at("sites"), "site", "site");
  }

  json recorded_mutex(const std::string& name) {
    return find_by(read_summary(path).at("mutexes"), "mutex", name);
  }
};

/// The `file:line` of the line before the caller's.
inline std::string line_above(std::source_location here = std::source_location::current()) {
  return std::string(here.file_name()) + ':' + std::to_string(here.line() - 1);
}

}  // namespace skua::test

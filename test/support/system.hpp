#pragma once

// The system's own view of the calling thread, to check the library against.
//
// The build defines one of SKUA_TEST_LINUX, SKUA_TEST_PORTABLE and SKUA_TEST_WINDOWS, after the
// library's platform. It defines SKUA_TEST_INSPECTS_THREADS where these functions exist.

#include <cstddef>
#include <string>
#include <vector>

namespace skua::test {

std::string this_thread_name();
std::size_t this_thread_stack_size();
std::vector<std::size_t> this_thread_cpus();
[[nodiscard]] bool pin_this_thread(std::size_t cpu);

}  // namespace skua::test

#pragma once

// GCC has its own macros, which test/count can undefine.
#ifdef __clang__
#define SKUA_HAS_FEATURE(name) __has_feature(name)
#else
#define SKUA_HAS_FEATURE(name) 0
#endif

// ThreadSanitizer's runtime. These are only called where it is linked in.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" void AnnotateIgnoreWritesBegin(const char* file, int line);
extern "C" void AnnotateIgnoreWritesEnd(const char* file, int line);
// NOLINTEND(readability-identifier-naming)

namespace skua::platform {

#if defined(__SANITIZE_THREAD__) || SKUA_HAS_FEATURE(thread_sanitizer)
inline constexpr bool thread_sanitizer = true;
#else
inline constexpr bool thread_sanitizer = false;
#endif

#if defined(__SANITIZE_ADDRESS__) || SKUA_HAS_FEATURE(address_sanitizer)
inline constexpr bool address_sanitizer = true;
#else
inline constexpr bool address_sanitizer = false;
#endif

// Calls code that orders its plain accesses by standalone fences, which ThreadSanitizer does not
// model. It overlooks those accesses, reads too, and still follows each acquire and release.
template <class Function>
auto ordered_by_fences(Function function) noexcept {
  if constexpr (thread_sanitizer) {
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
    const auto result = function();
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
    return result;
  } else {
    return function();
  }
}

}  // namespace skua::platform

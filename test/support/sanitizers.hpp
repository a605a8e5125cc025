#pragma once

// SKUA_TEST_THREAD_SANITIZER is defined under ThreadSanitizer. SKUA_TEST_SANITIZED is defined
// under that or AddressSanitizer: both own malloc and mmap, and distort memory figures.

#ifdef __has_feature
#if __has_feature(thread_sanitizer)
#define SKUA_TEST_THREAD_SANITIZER
#elif __has_feature(address_sanitizer)
#define SKUA_TEST_SANITIZED
#endif
#elif defined(__SANITIZE_THREAD__)
#define SKUA_TEST_THREAD_SANITIZER
#elif defined(__SANITIZE_ADDRESS__)
#define SKUA_TEST_SANITIZED
#endif

#ifdef SKUA_TEST_THREAD_SANITIZER
#define SKUA_TEST_SANITIZED
#endif

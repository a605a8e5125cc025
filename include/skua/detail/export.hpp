#pragma once

// Marks what the compiled library offers to its headers' users. Only ELF and Mach-O have
// visibility; elsewhere the library is static.
#if defined(__ELF__) || defined(__MACH__)
#define SKUA_API __attribute__((visibility("default")))
#else
#define SKUA_API
#endif

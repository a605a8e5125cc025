#pragma once

// Marks what the compiled library offers to its headers' users.
#define SKUA_API __attribute__((visibility("default")))

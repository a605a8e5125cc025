#pragma once

#include <cstdlib>
#include <iostream>
#include <source_location>

// Like assert, but in every type of build.
inline void check(bool holds, std::source_location place = std::source_location::current()) {
  if (!holds) {
    std::cerr << place.file_name() << ':' << place.line() << ": the check failed\n";
    std::abort();
  }
}

// Whether calling the function throws an Error.
template <class Error, class F>
bool throws(F function) {
  try {
    function();
  } catch (const Error&) {
    return true;
  }
  return false;
}

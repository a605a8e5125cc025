#pragma once

#include "harness/row.hpp"

namespace bench {

// Runs one repetition in a child process, so that it meets no thread and no heap that another pool
// left behind. Throws std::runtime_error if the child throws, crashes or hangs.
// The calling process must have only one thread.
measurement run_isolated(measurement (*run)(const settings&), const settings& chosen);

}  // namespace bench

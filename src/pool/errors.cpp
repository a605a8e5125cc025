#include <skua/detail/callable.hpp>
#include <skua/errors.hpp>
#include <stdexcept>

namespace skua {

rejected_error::rejected_error(rejection reason)
    : std::runtime_error(reason == rejection::full ? "skua: task rejected: the pool is full"
                                                   : "skua: task rejected: the pool is shut down"),
      reason_(reason) {}

cancelled_error::cancelled_error() : std::runtime_error("skua: the task was cancelled") {}

void detail::throw_empty_task() {
  throw std::invalid_argument(
      "skua: the task is a null function pointer or an empty std::function");
}

}  // namespace skua

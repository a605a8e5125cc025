#pragma once

#include <cstddef>
#include <latch>
#include <memory>

namespace bench {

// Keeps every worker asleep inside a task while it lives, so that later tasks stay queued.
class gate {
 public:
  template <class Sink>
  gate(Sink& sink, std::size_t workers) : latches_(std::make_shared<latches>(workers)) {
    for (std::size_t worker = 0; worker < workers; ++worker) {
      sink.execute([shared = latches_] {
        shared->arrived.count_down();
        shared->opened.wait();
      });
    }
    latches_->arrived.wait();
  }

  gate(const gate&) = delete;
  gate& operator=(const gate&) = delete;
  ~gate() { latches_->opened.count_down(); }

 private:
  struct latches {
    explicit latches(std::size_t workers) : arrived(static_cast<std::ptrdiff_t>(workers)) {}

    std::latch arrived;
    std::latch opened{1};
  };

  // Shared, because a worker may still be waking when the gate is gone.
  std::shared_ptr<latches> latches_;
};

}  // namespace bench

// Whoever is inside the gate and whoever has closed it never touch the structure unordered.

#include <array>
#include <mutex>

#include "parts.hpp"
#include "shipped.hpp"

namespace skua::model {
namespace {

using gate = detail::gate<model_sync>;

// Drives the gate as the roster does. The first threads are readers, and the others closers.
template <unsigned Readers>
class readers_and_closers final : public scenario {
 public:
  readers_and_closers() { structure_.write(0); }

  void run(unsigned thread) override {
    for (int round = 0; round < 2; ++round) {
      if (thread < Readers) {
        read(passes_.at(thread));
      } else {
        rebuild();
      }
    }
  }

 private:
  void read(gate::pass& own) {
    while (!gate_.try_enter(own)) {
      const std::scoped_lock until_open(closer_);
    }
    model_sync::yield();  // or the read would be one step with the entry
    expect(structure_.read() == rebuilds_, "a reader sees the latest structure");
    gate::leave(own);
  }

  void rebuild() {
    const std::scoped_lock alone(closer_);
    gate_.close();
    for (const gate::pass& other : passes_) {
      gate::await_exit(other);
    }
    structure_.write(++rebuilds_);
    gate_.open();
  }

  gate gate_;
  std::array<gate::pass, Readers> passes_;
  mutex closer_;
  plain structure_;
  int rebuilds_ = 0;
};

}  // namespace

part gate_part() {
  return {"gate",
          {"gate.hpp"},
          {exhaustive<readers_and_closers<1>>("a reader and a closer", 4),
           sampled<readers_and_closers<2>>("two readers and two closers", 4, 100'000)}};
}

}  // namespace skua::model

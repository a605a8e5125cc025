// Tests the weakening run itself, on orderings with known answers. It must catch the seq_cst that
// each operation in pass_first() implies, accept one argument, and find the three faults.

#include "model_sync.hpp"
#include "parts.hpp"

namespace skua::model {
namespace {

class planted_faults final : public scenario {
 public:
  void run(unsigned thread) override {
    if (thread == 0) {
      first_passes_ = pass_first();
    } else {
      second_passes_ = pass_second();
    }
  }

  void check() override {
    if (first_passes_ && second_passes_) {
      expect(false, "at most one thread passes");
      model_sync::full_fence();  // a fault: no trial comes here
    }
  }

 private:
  bool pass_first() {
    first_.store(true);
    return !second_.load();
  }

  bool pass_second() {
    model_sync::full_fence();  // a fault: nothing needs it, and nothing argues for it
    // No model needs the light fence, which is here so that the run has an argument to accept.
    model_sync::light_fence();
    second_.store(true);
    // No model needs the seq_cst, says this comment. That is a fault, as the trial does need it.
    return !first_.load();
  }

  atomic<bool> first_;
  atomic<bool> second_;
  bool first_passes_ = false;
  bool second_passes_ = false;
};

}  // namespace

part faulty_part() {
  return {"faulty", {"faulty_model.cpp"}, {exhaustive<planted_faults>("two threads pass", 2)}};
}

}  // namespace skua::model

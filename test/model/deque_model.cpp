// Each item leaves the deque exactly once, from the right end, with its payload visible.

#include <array>
#include <cstddef>
#include <span>

#include "parts.hpp"
#include "shipped.hpp"

namespace skua::model {
namespace {

struct item {
  plain payload;
  bool taken = false;
  bool in_owners_view = false;  // pushed, and for all that the owner knows still there
};

struct no_listener {
  void operator()() const {}
};

// The operations, each with its checks. Items are pushed in the order of their addresses.
class deque_scenario : public scenario {
 public:
  deque_scenario() { deque_.reserve(1); }

  void check() override {
    while (newest() != nullptr) {
      pop();
    }
    expect(deque_.empty(), "a drained deque is empty");
    for (const item& each : std::span(items_).first(made_)) {
      expect(each.taken, "no item is lost");
    }
  }

 protected:
  static constexpr std::size_t most_items = 16;

  void push() { deque_.push(make_item()); }

  void push_privately() { deque_.push_privately(make_item()); }

  void push_batch(std::size_t count) {
    std::array<item*, 4> batch{};
    deque_.reserve(count);
    for (item*& each : std::span(batch).first(count)) {
      each = make_item();
    }
    deque_.push_reserved(std::span(batch).first(count));
  }

  // seclusion_model.cpp has the pops that do turn out to be alone.
  void pop(bool hopes_to_be_alone = false) {
    item* popped = hopes_to_be_alone ? deque_.pop_alone([] { return false; }) : deque_.pop();
    expect(popped == nullptr || popped == newest(), "pop() gives the newest item");
    settle_newest(popped != nullptr);
  }

  void share_two_items() {
    push_batch(3);
    pop();
  }

  // As a join does.
  void drop_newest() {
    if (newest() != nullptr) {
      settle_newest(deque_.drop_newest());
    }
  }

  void pop_oldest() {
    if (item* oldest = deque_.pop_oldest()) {
      take(oldest);
      oldest->in_owners_view = false;
    }
  }

  void steal(std::size_t most) {
    std::array<item*, 3> room{};
    const auto loot = std::span(room).first(deque_.steal(std::span(room).first(most)).count);
    for (std::size_t i = 0; i < loot.size(); ++i) {
      take(loot[i]);
      expect(i == 0 || loot[i - 1] < loot[i], "loot comes oldest first");
    }
  }

  static void take(item* found) {
    expect(found != nullptr && !found->taken, "an item is taken once");
    found->taken = true;
    found->payload.write(found->payload.read() + 1);
  }

  detail::work_deque<item, no_listener, model_sync, 2> deque_{{}};
  std::array<item, most_items> items_;

 private:
  item* make_item() {
    item& made = items_.at(made_++);
    made.payload.write(1);
    made.in_owners_view = true;
    return &made;
  }

  item* newest() {
    for (std::size_t i = made_; i-- > 0;) {
      if (items_[i].in_owners_view) {
        return &items_[i];
      }
    }
    return nullptr;
  }

  // If thieves have the newest item, they have all the others.
  void settle_newest(bool regained) {
    if (regained) {
      take(newest());
      newest()->in_owners_view = false;
      return;
    }
    for (item& each : items_) {
      each.in_owners_view = false;
    }
  }

  std::size_t made_ = 0;
};

// Thread 0 is the owner.
class random_programs final : public deque_scenario {
 public:
  void run(unsigned thread) override {
    for (int steps = thread == 0 ? 8 : 4; steps > 0; --steps) {
      if (thread == 0) {
        owner_step();
      } else if (choose(3) == 0) {
        deque_.raid();
      } else {
        steal(1 + choose(3));
      }
    }
  }

 private:
  void owner_step() {
    const unsigned draw = choose(10);
    if (draw < 3) {
      push();
    } else if (draw < 5) {
      pop(draw == 4);
    } else if (draw == 5) {
      push_batch(2);
    } else if (draw == 6) {
      pop_oldest();
    } else if (draw == 7) {
      push_privately();
    } else if (draw == 8) {
      deque_.share_all();
    } else {
      drop_newest();
    }
  }
};

class raid_against_owner final : public deque_scenario {
 public:
  raid_against_owner() {
    push();
    push();
    steal(1);  // which leaves one item, and that one private
  }

  void run(unsigned thread) override {
    if (thread == 0) {
      if (choose(2) == 0) {
        push();
      }
      drop_newest();
      push();
    } else {
      deque_.raid();
      steal(1);
      steal(1);
    }
  }
};

// As a loop does before and during a part.
class sharing_against_raid final : public deque_scenario {
 public:
  void run(unsigned thread) override {
    if (thread == 0) {
      push_privately();
      deque_.share_all();
      expect(deque_.has_shared() || deque_.empty(), "share_all() leaves nothing private");
      push_privately();
      drop_newest();
    } else {
      deque_.raid();
      steal(1);
    }
  }
};

class growth_against_thief final : public deque_scenario {
 public:
  void run(unsigned thread) override {
    if (thread == 0) {
      push();
      push_batch(3);
      pop();
    } else {
      steal(2);
      steal(2);
    }
  }
};

// As a joiner that may take only what its thief forked before finishing.
class theft_called_off final : public deque_scenario {
 public:
  void run(unsigned thread) override {
    if (thread == 0) {
      push();
      drop_newest();
      finished_.store(true, std::memory_order_release);
      push();
      return;
    }
    item* loot = nullptr;
    const auto wanted = [&] { return !finished_.load(std::memory_order_acquire); };
    if (deque_.steal({&loot, 1}, wanted).count != 0) {
      expect(loot == items_.data(), "nothing is stolen that was pushed after it was unwanted");
      take(loot);
    }
  }

 private:
  atomic<bool> finished_;
};

// Relacy never lets a load see a later store, so a slot that is reused too early cannot show in the
// loot. The thief's note stands for its read of the slot.
class slot_reuse final : public deque_scenario {
 public:
  slot_reuse() { push_batch(2); }

  void run(unsigned thread) override {
    if (thread == 0) {
      deque_.reserve(1);
      expect(deque_.capacity() > 2 || note_.read() == 1, "a slot is read before it is reused");
    } else {
      note_.write(1);
      steal(1);
    }
  }

 private:
  plain note_;
};

// Items that the owner takes back are pushed again, perhaps into slots that a thief has emptied.
class slot_reuse_on_taking_back final : public deque_scenario {
 public:
  slot_reuse_on_taking_back() { share_two_items(); }

  void run(unsigned thread) override {
    if (thread == 0) {
      const bool robbed = items_[0].taken;
      drop_newest();
      expect(!robbed || note_.read() == 1, "a slot is read before it is reused");
    } else {
      note_.write(1);
      steal(1);
    }
  }

 private:
  plain note_;
};

// A searcher that took the deque for empty here would sleep beside a job.
class size_while_taking_back final : public deque_scenario {
 public:
  size_while_taking_back() { share_two_items(); }

  void run(unsigned thread) override {
    if (thread == 0) {
      pop();
    } else {
      const std::size_t seen = choose(2) == 0 ? deque_.size() : (deque_.empty() ? 0 : 1);
      expect(seen != 0, "a deque that holds an item never looks empty");
    }
  }
};

}  // namespace

part deque_part() {
  return {"deque",
          {"work_deque.hpp", "ring.hpp"},
          {exhaustive<slot_reuse>("a slot is reused", 4),
           exhaustive<slot_reuse_on_taking_back>("the owner takes items back from a thief", 4),
           exhaustive<size_while_taking_back>("the owner takes items back from view", 4),
           exhaustive<theft_called_off>("a theft is called off", 4),
           exhaustive<sharing_against_raid>("the owner shares all under a raid", 3),
           exhaustive<raid_against_owner>("a raid meets the owner", 4),
           exhaustive<growth_against_thief>("the ring grows under a thief", 4),
           sampled<random_programs>("an owner and two thieves", 3, 180'000)}};
}

}  // namespace skua::model

#pragma once

#include <algorithm>
#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"
#include "workloads/kernels.hpp"
#include "workloads/relay.hpp"

namespace bench {

// The longest common subsequence of two texts. A block of the table needs the one above it and the
// one to its left, and is submitted by whichever of them finishes last.
struct wavefront {
  static constexpr row info{"wavefront", unit::microseconds, "run", no_slower,
                            "A grid of 96 x 96 tasks, each waiting for two neighbours"};

  class table {
   public:
    static constexpr std::size_t block_size = 48;

    explicit table(std::size_t blocks)
        : blocks_(blocks),
          across_(random_text(1)),
          down_(random_text(2)),
          states_(blocks * blocks) {
      reset();
      match_block(across_, down_, 0, top_.data(), side_.data());
      serial_top_ = top_;
      serial_side_ = side_;
    }

    std::size_t tasks() const { return states_.size(); }

    void reset() {
      top_.assign(across_.size(), 0);
      side_.assign(down_.size(), 0);
      for (std::size_t block = 0; block < tasks(); ++block) {
        states_[block].awaited = block < blocks_ || block % blocks_ == 0 ? 1 : 2;
        states_[block].corner = 0;
      }
    }

    void fill(std::size_t block, const auto& submit) {
      const std::size_t x = block % blocks_ * block_size;
      const std::size_t y = block / blocks_ * block_size;
      const bool has_right = x + block_size < across_.size();
      if (has_right) {
        states_[block + 1].corner = top_[x + block_size - 1];
      }
      match_block(std::string_view(across_).substr(x, block_size),
                  std::string_view(down_).substr(y, block_size), states_[block].corner, &top_[x],
                  &side_[y]);
      if (y + block_size < down_.size() && --states_[block + blocks_].awaited == 0) {
        submit(block + blocks_);
      }
      if (has_right && --states_[block + 1].awaited == 0) {
        submit(block + 1);
      }
      tally::add(block + 1);
    }

    void check() const {
      check_equal("number of wrong edges of the table",
                  (top_ == serial_top_ ? 0U : 1U) + (side_ == serial_side_ ? 0U : 1U), 0);
    }

   private:
    struct block_state {
      std::atomic<int> awaited;
      std::uint32_t corner;
    };

    std::string random_text(std::uint64_t state) const {
      std::string text(blocks_ * block_size, ' ');
      std::ranges::generate(text, [&] { return "ACGT"[(state = scrambled(state)) >> 62U]; });
      return text;
    }

    std::size_t blocks_;
    std::string across_;
    std::string down_;
    std::vector<block_state> states_;
    std::vector<std::uint32_t> top_, side_, serial_top_, serial_side_;
  };

  template <class Sink>
  static void fill(const relay<table, Sink>& via, std::size_t block) {
    via.state->fill(block, [&](std::size_t ready) {
      execute_child(*via.sink, [&via, ready] { fill(via, ready); });
    });
  }

  template <has_bursts Pool>
  static measurement run(const settings& chosen) {
    table lengths(chosen.is_smoke() ? 8 : 96);
    Pool pool(pool_shape{.workers = chosen.workers});
    const auto work = [&] {
      const tally finished;
      burst(pool, [&]<class Sink>(Sink& sink) {
        sink.execute([&via = relay_for(lengths, sink)] { fill(via, 0); });
      });
      finish(pool, finished, lengths.tasks());
    };
    return time_program(
        chosen, work,
        {[&](std::uint64_t) { lengths.reset(); }, [&](std::uint64_t) { lengths.check(); }});
  }
};

}  // namespace bench

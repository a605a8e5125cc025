#pragma once

#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"
#include "workloads/kernels.hpp"
#include "workloads/relay.hpp"

namespace bench {

// Sixteen clients each make one request after another. A request is eight parts that run at once,
// and in every second request one of them first blocks, as on a database. The last part replies.
struct fan_out {
  static constexpr row info{"fan-out", unit::microseconds, "run", no_slower,
                            "Serve 400 requests of eight parts each, some of which block"};
  static constexpr std::size_t clients = 16;
  static constexpr std::size_t parts = 8;
  static constexpr std::uint64_t steps_per_part = 6000;
  static constexpr std::chrono::microseconds blocking_time{500};

  struct alignas(separate_cache_lines) reply {
    std::atomic<std::uint64_t> sum{0};
    std::atomic<std::size_t> parts_done{0};
  };
  using replies = std::vector<reply>;

  // Parts are numbered through all the requests.
  static std::uint64_t answer_of(std::size_t part) { return scramble(part + 1, steps_per_part); }
  static void block() { std::this_thread::sleep_for(blocking_time); }

  template <class Pool, class Sink>
  static void serve(const relay<replies, Sink>& via, std::size_t request) {
    for (std::size_t part = request * parts; part < (request + 1) * parts; ++part) {
      execute_child(*via.sink, [&via, part] { serve_part<Pool>(via, part); });
    }
  }

  template <class Pool, class Sink>
  static void serve_part(const relay<replies, Sink>& via, std::size_t part) {
    const std::size_t request = part / parts;
    if (part % parts == 0 && (request + request / clients) % 2 == 0) {
      if constexpr (has_blocking_hint<Pool>) {
        Pool::run_blocking(block);
      } else {
        block();
      }
    }
    auto& own = (*via.state)[request];
    own.sum += answer_of(part);
    if (++own.parts_done == parts) {
      if (const std::size_t next = request + clients; next < via.state->size()) {
        execute_child(*via.sink, [&via, next] { serve<Pool>(via, next); });
      }
      tally::add(request + 1);
    }
  }

  template <has_bursts Pool>
  static measurement run(const settings& chosen) {
    replies made(chosen.is_smoke() ? 2 * clients : 400);
    std::vector<std::uint64_t> expected(made.size());
    for (std::size_t part = 0; part < made.size() * parts; ++part) {
      expected[part / parts] += answer_of(part);
    }
    const auto check = [&](std::uint64_t /*size*/) {
      for (std::size_t request = 0; request < made.size(); ++request) {
        check_equal("sum of a request's parts", made[request].sum.exchange(0), expected[request]);
        made[request].parts_done = 0;
      }
    };

    // A pool that cannot be told of blocking gets a further thread for each call that may block.
    Pool pool(pool_shape{.workers = chosen.workers + (has_blocking_hint<Pool> ? 0 : clients)});
    const auto work = [&] {
      const tally finished;
      burst(pool, [&](auto& sink) {
        const auto& via = relay_for(made, sink);
        for (std::size_t request = 0; request < clients; ++request) {
          sink.execute([&via, request] { serve<Pool>(via, request); });
        }
      });
      finish(pool, finished, made.size());
    };
    return time_program(chosen, work, {.after = check});
  }
};

}  // namespace bench

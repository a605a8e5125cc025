// The list of workloads, and the call with which a pool's source file joins the benchmark.
#pragma once

#include <concepts>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "harness/contender.hpp"
#include "programs.hpp"
#include "workloads/algorithms.hpp"
#include "workloads/cancel.hpp"
#include "workloads/coroutines.hpp"
#include "workloads/futures.hpp"
#include "workloads/groups.hpp"
#include "workloads/idle.hpp"
#include "workloads/latency.hpp"
#include "workloads/loops.hpp"
#include "workloads/memory.hpp"
#include "workloads/order.hpp"
#include "workloads/profile.hpp"
#include "workloads/recursion.hpp"
#include "workloads/submit.hpp"
#include "workloads/sweeps.hpp"
#include "workloads/timers.hpp"

namespace bench {

template <class Pool, class Workload>
constexpr repetition_function repetition_of() {
  if constexpr (requires(settings chosen) { Workload::template run<Pool>(chosen); }) {
    return &Workload::template run<Pool>;
  } else {
    return nullptr;
  }
}

template <class Pool, class... Workloads>
void add_suite(contender& pool, std::string_view suite) {
  pool.offers.insert(pool.offers.end(),
                     {offer{&Workloads::info, suite, repetition_of<Pool, Workloads>()}...});
}

// Returns a value so that it can initialise a variable at namespace scope.
template <std::constructible_from<pool_shape> Pool>
bool add_pool(std::string_view name, std::initializer_list<int> version = {}) noexcept {
  auto& pool = add_contender(name, version, adapter<Pool>);
  add_suite<Pool, submit_1, submit_4, nested, futures, round_trip, fork_join, short_loop, long_loop,
            skewed_loop, cold_wake, trickle, backlog, release, bounded, elastic, then, when_all,
            priorities, strands, cancel, timer_cancel, timer_fire, hop_1, hop_100, group<small>,
            group<medium>, group<large>, reduce<small>, reduce<medium>, reduce<large>, scan<small>,
            scan<medium>, scan<large>, sort<small>, sort<medium>, sort<large>, profile_on,
            profile_futures, profile_forks, profile_off>(pool, suites::quick);
  add_suite<Pool, task_size, producers, capture>(pool, suites::sweeps);
  add_suite<Pool, latency>(pool, suites::latency);
  add_suite<Pool, SKUA_BENCH_PROGRAMS>(pool, suites::programs);
  return true;
}

}  // namespace bench

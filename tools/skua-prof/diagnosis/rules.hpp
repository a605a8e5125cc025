#pragma once

// One rule for each cause. A rule says what its cause costs, or gives nothing if the signs are
// absent or unknown. Whether that cost is worth reporting is not for the rule to say.

#include <optional>

#include "diagnosis/diagnose.hpp"
#include "diagnosis/usage.hpp"

namespace skua::prof {

/// Making, moving and timing a job cost about as much as a job this short.
inline constexpr double small_job_ns = 200;

using suspicion = std::optional<finding>;

// overheads.cpp: the pool's own machinery takes the time.
suspicion tasks_too_small(const usage& use);
suspicion wake_storm(const usage& use);
suspicion queue_contention(const usage& use);

// stalls.cpp: jobs have started, and are not on a CPU.
suspicion blocked_workers(const usage& use);
suspicion lock_contention(const usage& use);
suspicion cpu_throttling(const usage& use);
suspicion oversubscription(const usage& use);

// supply.cpp: there is too little work at hand, or too much.
suspicion imbalance(const usage& use);
suspicion producer_bound(const usage& use);
// Any other fault also makes the queue grow, so `explained_ns` is the cost of those found.
suspicion overload(const usage& use, double explained_ns);

}  // namespace skua::prof

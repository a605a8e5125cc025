#include "ledger.hpp"

#include <cstdio>
#include <cstdlib>

namespace skua::stress {

void fail(const char* promise, std::source_location where) {
  std::fprintf(stderr, "%s:%u: broken: %s\n", where.file_name(), where.line(), promise);
  std::abort();
}

totals audit_tasks(std::span<const entry> ledger, bool stopped_abruptly) {
  totals sum;
  for (const entry& each : ledger) {
    if (each.what == kind::unused) {
      continue;
    }
    if (each.refused || each.forbidden) {
      require(each.runs == 0, "a refused or cancelled task never runs");
    } else if (each.runs != 1) {
      require(each.runs == 0 && (each.excused || stopped_abruptly), "an accepted task runs once");
    }
    require(each.captures_destroyed == 1, "captures are destroyed once");
    require(each.results_destroyed == each.results, "a result is destroyed once");
    require(each.errors_heard == each.errors || (each.error_may_be_ignored && !each.errors_heard),
            "an exception reaches either one reader or on_error");
    (each.what == kind::part ? sum.parts : sum.tasks) += each.refused ? 0 : 1;
  }
  return sum;
}

void audit_stats(std::span<const entry> ledger, std::uint8_t pool, const extras& more,
                 const pool_stats& stats) {
  worker_stats least{.completed = more.ticks.get(), .rejected = more.refusals.get()};
  std::uint64_t skipped = 0;
  for (const entry& each : ledger) {
    if (each.pool != pool || each.refused || each.what == kind::unused || each.what == kind::part ||
        each.what == kind::periodic) {
      continue;
    }
    if (each.runs == 0) {
      ++(each.what == kind::continuation ? skipped : least.cancelled);
    } else {
      ++(each.errors != 0 && each.what != kind::carried ? least.failed : least.completed);
    }
  }
  require(stats.completed == least.completed, "stats() counts each task that returned");
  require(stats.failed >= least.failed && stats.failed <= least.failed + skipped,
          "stats() counts each task that threw");
  require(stats.cancelled >= least.cancelled, "stats() counts each cancelled task");
  require(stats.rejected >= least.rejected, "stats() counts each refusal");
  const std::uint64_t surplus = (stats.failed - least.failed) +
                                (stats.cancelled - least.cancelled) +
                                (stats.rejected - least.rejected);
  require(surplus >= skipped && surplus <= skipped + more.uncertain.get(),
          "stats() counts each task once");
  require(stats.queued == 0, "an idle pool has nothing queued");
}

}  // namespace skua::stress

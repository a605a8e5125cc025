// Groups: on the stack or the heap, filled and awaited by their maker or by a thief, and used
// again.

#include <memory>
#include <optional>

#include "program.hpp"

namespace skua::stress {
namespace {

/// A group's task, which first adds the tasks for `later` to the same group.
struct member_step {
  member_step(task_group& owner, share range, bool may_be_dropped, bool recruits)
      : group(&owner),
        later(range.take(recruits ? range.size / 2 : 0)),
        body(range, kind::task, runs_on::any_thread),
        excused(may_be_dropped) {
    range.own().excused = excused;
  }

  void operator()() {
    later.nested = later.inside = true;
    if (later.size != 0) {
      group->run(member_step(*group, later, excused, true));
    }
    body();
  }

  task_group* group;
  share later;
  step body;
  bool excused;
};

/// Does `act` on this thread, or offers it to a thief.
template <std::invocable Act>
void here_or_abroad(const share& range, dice& random, Act act) {
  if (!range.inside || !random.one_in(4)) {
    act();
    return;
  }
  const bool dawdles = range.has(feature::pauses) && random.one_in(2);
  fork_join(range.pool(), [&] { dawdles ? pause(random) : void(); }, act);
}

/// Gives the group tasks for the range, and returns their entries.
std::vector<const entry*> fill(task_group& group, share range, dice& random) {
  const std::uint32_t count = std::min(range.size, 1 + random.magnitude(random.one_in(2) ? 2 : 8));
  const bool cancels = range.has(feature::cancelling) && random.one_in(4);
  const bool excused = cancels || range.has(feature::throwing);
  const bool recruits = range.inside && random.one_in(2);
  std::vector<const entry*> members;
  for (std::uint32_t index = 0; index < count; ++index) {
    const share piece = range.piece(index, count);
    if (index != 0 && random.one_in(8)) {
      operate(piece, random);  // other work then lies on top of the group's
      continue;
    }
    members.push_back(&piece.own() + (recruits ? piece.size / 2 : 0));
    here_or_abroad(range, random, [&] {
      offer(piece, [&] { group.run(member_step(group, piece, excused, recruits)); });
    });
  }
  if (cancels) {
    here_or_abroad(range, random, [&] { group.cancel(); });
  }
  return members;
}

void await(task_group& group, const share& range, dice& random) {
  try {
    here_or_abroad(range, random, [&] { group.wait(); });
  } catch (const planned_error& error) {
    error.hear();
  } catch (const cancelled_error&) {
    require(range.whole->is_cancelling(), "only shutdown_now() makes a group's wait fail");
  }
}

void require_over(const std::vector<const entry*>& members) {
  require(std::ranges::all_of(members, &entry::is_over), "a group waits for all of its tasks");
}

}  // namespace

void run_group(share range, dice& random) {
  std::vector<const entry*> members;
  {
    std::optional<task_group> on_stack;
    const auto on_heap = random.one_in(8) ? std::make_unique<task_group>(range.pool()) : nullptr;
    task_group& group = on_heap ? *on_heap : on_stack.emplace(range.pool());
    if (range.size >= 2 && random.one_in(4)) {
      members = fill(group, range.take(range.size / 2), random);
      await(group, range, random);
      require_over(members);
    }
    members = fill(group, range, random);
    if (!random.one_in(4)) {
      await(group, range, random);
      require_over(members);
    }
  }
  require_over(members);
}

}  // namespace skua::stress

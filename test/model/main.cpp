#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string_view>
#include <vector>

#include "checker.hpp"
#include "parts.hpp"
#include "weakening.hpp"

namespace skua::model {
namespace {

// Sampling this many executions reaches every ordering.
constexpr unsigned executions_to_survey = 2000;

std::ostream& operator<<(std::ostream& out, const verdict& result) {
  return out << result.outcome << " after " << result.executions << " executions";
}

bool holds(const part& subject, fences kind) {
  return std::ranges::all_of(subject.trials, [&](const trial& plan) {
    const verdict result = explore(plan, kind, true);
    std::cout << plan.name << ": " << result << '\n';
    return result.holds;
  });
}

// Relacy makes both kinds of fence stronger than they are, so either may hide what the other shows.
bool fails_without(const part& subject, const ordering& chosen) {
  weaken(chosen);
  std::cout << chosen.where.file_name() << ':' << chosen.where.line << ", without the "
            << name_of(chosen.kind) << " in " << chosen.where.function_name() << "(): ";
  for (const trial& plan : subject.trials) {
    for (const fences kind : {fences::full, fences::heavy}) {
      if (const verdict result = explore(plan, kind, false); !result.holds) {
        std::cout << result << " of \"" << plan.name << "\"\n";
        return true;
      }
    }
  }
  std::cout << "NO TRIAL FAILS\n";
  return false;
}

bool is_covered(const part& subject, const site& where) {
  return std::ranges::count(subject.files, where.file_name()) != 0 &&
         std::ranges::count(subject.exempt_functions, where.function_name()) == 0;
}

bool fails_when_weakened(const part& subject) {
  for (trial plan : subject.trials) {
    plan.executions = std::min(plan.executions, executions_to_survey);
    plan.preemptions = std::min(plan.preemptions, 1U);
    if (!explore(plan, fences::heavy, true).holds) {
      return false;
    }
  }
  std::vector<ordering> own = orderings_met();
  std::erase_if(own, [&](const ordering& each) { return !is_covered(subject, each.where); });
  const auto caught = std::ranges::count_if(
      own, [&](const ordering& each) { return fails_without(subject, each); });
  return !own.empty() && caught == std::ssize(own);
}

bool run(std::string_view name, std::string_view claim) {
  for (const part& subject : {deque_part(), gate_part(), sleep_part()}) {
    if (subject.name != name) {
      continue;
    }
    if (claim == "holds_with_heavy_fence") {
      return holds(subject, fences::heavy);
    }
    if (claim == "holds_with_full_fences") {
      return holds(subject, fences::full);
    }
    if (claim == "fails_when_weakened") {
      return fails_when_weakened(subject);
    }
  }
  std::cerr << "usage: skua-model deque|gate|sleep "
               "holds_with_heavy_fence|holds_with_full_fences|fails_when_weakened\n";
  return false;
}

}  // namespace
}  // namespace skua::model

int main(int argc, char** argv) {
  std::cout << std::unitbuf;
  const bool passed = argc == 3 ? skua::model::run(argv[1], argv[2]) : skua::model::run("", "");
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

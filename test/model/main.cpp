#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <iostream>
#include <string_view>
#include <vector>

#include "checker.hpp"
#include "parts.hpp"
#include "source_text.hpp"
#include "weakening.hpp"

namespace skua::model {
namespace {

// Sampling this many executions reaches every ordering.
constexpr unsigned executions_to_survey = 2000;

struct tally {
  std::size_t caught = 0;
  std::size_t argued = 0;
  std::size_t wrong = 0;
};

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

trial shortened(trial plan) {
  plan.executions = std::min(plan.executions, executions_to_survey);
  plan.preemptions = std::min(plan.preemptions, 1U);
  return plan;
}

bool survey(const part& subject) {
  return std::ranges::all_of(subject.trials, [](const trial& plan) {
    return explore(shortened(plan), fences::heavy, true).holds;
  });
}

// Relacy makes both kinds of fence stronger than they are, so either may hide what the other shows.
bool fails(const trial& plan) {
  return std::ranges::any_of(std::array{fences::full, fences::heavy}, [&](fences kind) {
    const verdict result = explore(plan, kind, false);
    if (!result.holds) {
      std::cout << result << " of \"" << plan.name << '"';
    }
    return !result.holds;
  });
}

// Most fail early in some trial, so no trial runs in full until all have begun.
bool fails_without(const part& subject, const ordering& chosen) {
  weaken(chosen);
  if (std::ranges::any_of(subject.trials, fails, shortened) ||
      std::ranges::any_of(subject.trials, fails)) {
    return true;
  }
  std::cout << "no trial fails";
  return false;
}

void weaken_each_in(std::string_view file, const part& subject, tally& total) {
  const source_text source(file);
  std::vector<ordering> own = orderings_met();
  std::erase_if(own, [&](const ordering& each) { return each.file_name() != file; });
  for (const unsigned line : source.ordering_lines()) {
    if (std::ranges::none_of(own,
                             [&](const ordering& each) { return each.where.line() == line; })) {
      std::cout << file << ':' << line << ": NO TRIAL COMES HERE\n";
      ++total.wrong;
    }
  }
  for (const ordering& each : own) {
    std::cout << file << ':' << each.where.line() << ", without the " << name_of(each.kind) << ": ";
    const bool caught = fails_without(subject, each);
    const bool argued = source.argues_for(each);
    if (caught == argued) {
      std::cout << (caught ? ", BUT A COMMENT SAYS THAT NONE DOES"
                           : ", AND NO COMMENT ARGUES FOR IT");
    }
    std::cout << '\n';
    ++(caught == argued ? total.wrong : caught ? total.caught : total.argued);
  }
}

bool fails_when_weakened(const part& subject) {
  if (!survey(subject)) {
    return false;
  }
  tally total;
  for (const std::string_view file : subject.files) {
    weaken_each_in(file, subject, total);
  }
  std::cout << total.caught << " caught, " << total.argued << " argued, " << total.wrong
            << " wrong\n";
  return total.caught != 0 && total.wrong == 0;
}

bool run(std::string_view name, std::string_view claim) {
  const std::vector parts{capacity_part(), crew_part(),  deque_part(),     faulty_part(),
                          future_part(),   gate_part(),  lifecycle_part(), seclusion_part(),
                          sleep_part(),    strand_part()};
  if (const auto subject = std::ranges::find(parts, name, &part::name); subject != parts.end()) {
    if (claim == "holds_with_heavy_fence") {
      return holds(*subject, fences::heavy);
    }
    if (claim == "holds_with_full_fences") {
      return holds(*subject, fences::full);
    }
    if (claim == "fails_when_weakened") {
      return fails_when_weakened(*subject);
    }
  }
  std::cerr << "usage: skua-model PART "
               "holds_with_heavy_fence|holds_with_full_fences|fails_when_weakened\nparts:";
  for (const part& each : parts) {
    std::cerr << ' ' << each.name;
  }
  std::cerr << '\n';
  return false;
}

}  // namespace
}  // namespace skua::model

int main(int argc, char** argv) {
  std::cout << std::unitbuf;
  const bool passed = argc == 3 ? skua::model::run(argv[1], argv[2]) : skua::model::run("", "");
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

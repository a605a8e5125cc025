#include "harness/plan.hpp"

#include <algorithm>
#include <array>
#include <ostream>
#include <set>
#include <stdexcept>

#include "workloads/kernels.hpp"

namespace bench {
namespace {

using namespace std::string_view_literals;

// The sweep over workers has no workload of its own. It repeats these at other sizes of pool.
constexpr std::string_view worker_sweep = "workers";
constexpr std::array worker_sweep_workloads{"submit-1"sv,  "submit-4"sv,   "nested"sv,
                                            "futures"sv,   "round-trip"sv, "fork-join"sv,
                                            "short-loop"sv};
constexpr std::array<std::size_t, 4> worker_sweep_counts{1, 2, 8, 64};

// From about here, even a pool that cost nothing would not be twice as fast as the best peer.
constexpr std::size_t work_bound_from_ns = 100;

struct selection {
  bool chosen = false;
  bool sweeps_workers = false;
};

[[noreturn]] void refuse(std::string_view option, std::string_view reason) {
  throw std::invalid_argument(std::string(option).append(": ").append(reason));
}

// "group" stands for group-1e3 and the other sizes.
bool answers_to(const offer& each, const std::string& name) {
  return each.suite == name || each.workload->name == name ||
         each.workload->name.starts_with(name + '-');
}

bool has_axis(const row& workload, const parameter* varied) {
  return std::ranges::count(workload.axes, varied, &axis::varies) != 0;
}

bool sweeps(const row& workload, const parameter* varied) {
  return !workload.axes.empty() && workload.axes.front().varies == varied;
}

void select_named(const std::string& name, std::span<const offer> offers,
                  std::vector<selection>& selected) {
  bool known = false;
  for (std::size_t place = 0; place < offers.size(); ++place) {
    const bool swept =
        (name == worker_sweep || name == suites::sweeps) &&
        std::ranges::count(worker_sweep_workloads, offers[place].workload->name) != 0;
    if (swept || answers_to(offers[place], name)) {
      selected[place] = {true, swept || selected[place].sweeps_workers};
      known = true;
    }
  }
  if (!known) {
    refuse("--workloads", "there is no workload or suite '" + name + "'; --list names them");
  }
}

// With no workload named, an option such as --task-size chooses the one that sweeps it.
void select_for_values(const command_line& arguments, std::span<const offer> offers,
                       std::vector<selection>& selected) {
  for (const auto* varied : {&parameters::load_percent, &parameters::capture_bytes,
                             &parameters::task_ns, &parameters::producers}) {
    bool settled = arguments.values.at(varied->name).empty();
    for (std::size_t place = 0; place < offers.size(); ++place) {
      settled = settled || (selected[place].chosen && has_axis(*offers[place].workload, varied));
    }
    if (!settled && !arguments.workloads.empty()) {
      refuse(varied->option, "none of the chosen workloads takes it; --list shows which do");
    }
    for (std::size_t place = 0; place < offers.size() && !settled; ++place) {
      selected[place].chosen = selected[place].chosen || sweeps(*offers[place].workload, varied);
    }
  }
}

std::vector<selection> select_workloads(const command_line& arguments,
                                        std::span<const offer> offers) {
  std::vector<selection> selected(offers.size());
  for (const auto& name : arguments.workloads) {
    select_named(name, offers, selected);
  }
  if (arguments.full || (arguments.smoke && arguments.workloads.empty())) {
    for (const auto& each : offers) {
      select_named(std::string(each.suite), offers, selected);
    }
  }
  select_for_values(arguments, offers, selected);
  if (std::ranges::none_of(selected, &selection::chosen)) {
    select_named(std::string(suites::quick), offers, selected);
  }
  return selected;
}

std::string describe_unit(const row& workload) {
  constexpr std::array prefixes{"ns/"sv, "us/"sv, "bytes/"sv, "of "sv};
  return std::string(prefixes.at(static_cast<std::size_t>(workload.measured_in)))
      .append(workload.per);
}

// Gives each row once for each value. A name mentions a value unless it is the only usual one.
std::vector<planned_row> spread_over(const std::vector<planned_row>& rows, const axis& usual,
                                     std::span<const std::size_t> asked) {
  const auto values = asked.empty() ? usual.values : asked;
  const std::string name(usual.varies->name);
  std::vector<planned_row> spread;
  for (const auto& each : rows) {
    for (const std::size_t value : std::set(values.begin(), values.end())) {
      auto& added = spread.emplace_back(each);
      added.chosen.*(usual.varies->value) = value;
      if (value != 0) {
        added.description.parameters[name] = static_cast<double>(value);
      }
      if (usual.values.size() > 1 || value != usual.values.front()) {
        added.description.name += '/' + name + ':' + std::to_string(value);
      }
    }
  }
  return spread;
}

void set_target(planned_row& planned, std::size_t usual_workers) {
  auto& described = planned.description;
  described.goal = planned.workload->goal;
  if (planned.chosen.task_ns >= work_bound_from_ns) {
    described.goal = no_slower;
  } else if (!planned.workload->bystander.empty()) {
    described.bystanders.emplace_back(planned.workload->bystander);
  }
  // In a pool of any other size, skua only has to lead.
  if (planned.chosen.workers != usual_workers &&
      described.goal.rule == target::kind::times_faster_than_best) {
    described.goal.value = std::min(described.goal.value, 1.0);
  }
}

std::vector<planned_row> rows_of(const offer& offered, bool sweeps_workers,
                                 const command_line& arguments) {
  const row& workload = *offered.workload;
  const std::size_t cpus = arguments.chosen.cpus;
  const std::array usual{workload.workers_for != nullptr ? workload.workers_for(cpus) : cpus};
  auto workers = arguments.values.at(parameters::workers.name);
  if (workers.empty() && sweeps_workers) {
    workers.assign(worker_sweep_counts.begin(), worker_sweep_counts.end());
    workers.push_back(cpus);
  }

  std::vector<planned_row> rows{{&workload, arguments.chosen, {}, {}}};
  auto& described = rows.front().description;
  described.name = described.workload = workload.name;
  described.suite = offered.suite;
  described.about = workload.about;
  described.unit = describe_unit(workload);
  rows = spread_over(rows, {&parameters::workers, usual}, workers);
  for (const auto& each : workload.axes) {
    rows = spread_over(rows, each, arguments.values.at(each.varies->name));
  }
  for (auto& each : rows) {
    set_target(each, usual.front());
    each.chosen.task_steps = steps_for(each.chosen.task_ns);
  }
  return rows;
}

std::string names_of(std::span<const contender> pools) {
  std::string names;
  for (const auto& pool : pools) {
    names.append(names.empty() ? "" : ", ").append(pool.name);
  }
  return names;
}

void add_cells(planned_row& planned, std::size_t place, const command_line& arguments,
               std::span<const contender> pools) {
  for (const auto& pool : pools) {
    const bool wanted =
        arguments.pools.empty() || std::ranges::count(arguments.pools, pool.name) != 0;
    const auto run = pool.offers[place].run;
    if (wanted && run != nullptr && (planned.chosen.producers == 1 || pool.takes_many_producers)) {
      planned.cells.push_back({run, {std::string(pool.name), {}, {}}});
    }
  }
}

// Keeps the quick run to about two minutes.
bool has_run_enough(std::size_t repetitions, seconds spent) {
  // One stray repetition cannot move the median of three.
  constexpr std::size_t fewest_for_a_median = 3;
  constexpr seconds budget_with_a_median{0.6};
  // Repetitions as long as this even out their own noise.
  constexpr seconds budget_without{3};
  return spent >= (repetitions >= fewest_for_a_median ? budget_with_a_median : budget_without);
}

}  // namespace

bool wants_more(const cell& measured, const settings& chosen) {
  return measured.result.error.empty() && measured.done < measured.planned &&
         !(chosen.trims_repetitions && has_run_enough(measured.done, measured.spent));
}

std::vector<contender>& contenders() {
  static std::vector<contender> all;
  return all;
}

contender& add_contender(std::string_view name, std::initializer_list<int> version,
                         bool takes_many_producers) {
  return contenders().emplace_back(contender{name, version, takes_many_producers, {}});
}

std::string name_of(const planned_row& planned, const cell& measured) {
  return std::string(planned.description.name)
      .insert(planned.workload->name.size(), '/' + measured.result.pool);
}

std::vector<planned_row> make_plan(const command_line& arguments,
                                   std::span<const contender> pools) {
  for (const auto& name : arguments.pools) {
    if (std::ranges::count(pools, name, &contender::name) == 0) {
      refuse("--pools", "this build has no pool '" + name + "', only " + names_of(pools));
    }
  }
  const auto& offers = pools.front().offers;
  const auto selected = select_workloads(arguments, offers);
  std::vector<planned_row> plan;
  for (std::size_t place = 0; place < offers.size(); ++place) {
    if (selected[place].chosen) {
      for (auto& planned : rows_of(offers[place], selected[place].sweeps_workers, arguments)) {
        add_cells(plan.emplace_back(std::move(planned)), place, arguments, pools);
      }
    }
  }
  std::erase_if(plan, [](const planned_row& each) { return each.cells.empty(); });
  if (plan.empty()) {
    refuse("--pools", "none of the chosen pools has what the chosen workloads need");
  }
  return plan;
}

void print_choices(std::ostream& out, std::span<const contender> pools) {
  constexpr int name_width = 17;
  out << "Pools: " << names_of(pools) << '\n';
  std::string_view suite;
  for (const auto& each : pools.front().offers) {
    if (each.suite != suite) {
      suite = each.suite;
      out << "\nSuite " << suite << ":\n";
      if (suite == suites::sweeps) {
        std::println(out, "  {:{}}{}", worker_sweep, name_width,
                     "The main scheduling rows with 1, 2, 8 and 64 workers, and one per CPU");
      }
    }
    std::print(out, "  {:{}}{}", each.workload->name, name_width, each.workload->about);
    for (const auto& along : each.workload->axes) {
      out << " [" << along.varies->option << ']';
    }
    out << '\n';
  }
}

std::vector<row_result> results_of(std::span<const planned_row> plan) {
  std::vector<row_result> rows;
  for (const auto& planned : plan) {
    row_result result{planned.description, {}};
    for (const auto& each : planned.cells) {
      if (each.planned > 0) {
        result.pools.push_back(each.result);
      }
    }
    if (!result.pools.empty()) {
      rows.push_back(std::move(result));
    }
  }
  return rows;
}

}  // namespace bench

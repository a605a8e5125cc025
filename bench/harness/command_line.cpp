#include "harness/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <span>
#include <sstream>

#include "workloads/sizes.hpp"

namespace bench {
namespace {

// Turns "2.5us" into "2500".
std::string in_nanoseconds(const std::string& text) {
  const std::map<std::string, double> units{{"ns", 1}, {"us", 1e3}, {"µs", 1e3}, {"ms", 1e6}};
  std::istringstream parts(text);
  double number = 0;
  std::string unit;
  if (!(parts >> number >> unit) || !parts.eof() || !units.contains(unit)) {
    throw CLI::ValidationError("'" + text + "' is not a time such as 100ns, 2.5us or 1ms");
  }
  const double nanoseconds = number * units.at(unit);
  if (nanoseconds < 10 || nanoseconds > 1e8) {
    throw CLI::ValidationError("'" + text + "' is not between 10ns and 100ms");
  }
  return std::to_string(std::llround(nanoseconds));
}

CLI::Validator whole_number_up_to(int most) {
  const std::string range = "1 to " + std::to_string(most);
  const auto explain = [most, range](std::string& text) {
    const bool fits = !text.empty() && text.size() < 9 && text.front() != '0' &&
                      text.find_first_not_of("0123456789") == std::string::npos &&
                      std::stoi(text) <= most;
    return fits ? std::string() : "'" + text + "' is not a whole number from " + range;
  };
  return {explain, range};
}

// As text, so that whatever else is typed gets the same explanation.
std::vector<std::string> capture_choices() {
  std::vector<std::string> choices(capture_sizes.size());
  std::ranges::transform(capture_sizes, choices.begin(),
                         [](std::size_t bytes) { return std::to_string(bytes); });
  return choices;
}

void add_choices(CLI::App& app, command_line& parsed) {
  const auto add_list = [&](std::string_view option, auto& values, const char* help) {
    return app.add_option(std::string(option), values, help)->delimiter(',')->type_name("LIST");
  };
  const auto add_values = [&](const parameter& varied, const char* help) {
    return add_list(varied.option, parsed.values[varied.name], help);
  };
  auto* full = app.add_flag("--full", parsed.full,
                            "Add the sweeps, latency and whole programs to the quick rows");
  app.add_flag("--list", parsed.lists, "Name the pools, suites and workloads, and stop");
  add_list("--pools", parsed.pools, "Pools to run (default: all)");
  add_list("--workloads", parsed.workloads, "Workloads or suites to run (default: quick)")
      ->excludes(full);
  add_values(parameters::workers, "Workers in each pool (default: the CPUs that it may use)")
      ->check(whole_number_up_to(4096));
  add_values(parameters::producers, "Threads that submit at once")->check(whole_number_up_to(1024));
  add_values(parameters::task_ns, "Work in each task, such as 100ns,2.5us,1ms")
      ->transform(in_nanoseconds);
  add_values(parameters::capture_bytes, "Bytes that each task captures")
      ->check(CLI::IsMember(capture_choices()));
  add_values(parameters::load_percent, "Offered load, in percent of capacity")
      ->check(whole_number_up_to(100));
}

}  // namespace

command_line parse_command_line(int argc, char** argv) {
  command_line parsed;
  double min_time = parsed.chosen.min_time.count();
  std::size_t repetitions = 5;
  std::string format;

  CLI::App app("Compares skua with other thread pools.", "skua-bench");
  app.allow_extras();
  app.footer(
      "A LIST has commas between its values. Google Benchmark's other flags work too, such as\n"
      "--benchmark_filter=submit-1/skua, --benchmark_list_tests and --benchmark_out=result.json.");
  add_choices(app, parsed);
  auto* most_option = app.add_option("--repetitions", repetitions,
                                     "Most repetitions of a timed row; slow ones get fewer")
                          ->capture_default_str()
                          ->check(whole_number_up_to(10'000));
  auto* repetitions_option = app.add_option("--benchmark_repetitions", repetitions,
                                            "Repetitions of every timed row, however slow")
                                 ->check(whole_number_up_to(10'000))
                                 ->excludes(most_option);
  auto* min_time_option =
      app.add_option("--benchmark_min_time", min_time, "Least seconds that a repetition measures")
          ->capture_default_str()
          ->transform([](std::string text) {
            // Google Benchmark 1.8 and later write it as "0.5s".
            return text.ends_with('s') ? text.erase(text.size() - 1) : text;
          })
          ->check(CLI::Range(0.0, 3600.0));
  app.add_option("--benchmark_format", format,
                 "Print Google Benchmark's report, and send the table to standard error")
      ->check(CLI::IsMember({"console", "json", "csv"}));
  app.add_flag("--smoke", parsed.smoke,
               "Check every row once at a tiny size; the figures mean nothing")
      ->excludes(most_option, repetitions_option, min_time_option);
  try {
    app.parse(argc, argv);
    // No range refuses this.
    if (std::isnan(min_time)) {
      throw CLI::ValidationError("--benchmark_min_time", "it is not a number");
    }
  } catch (const CLI::ParseError& error) {
    const int status = app.exit(error);
    std::cout.flush();
    std::_Exit(status);
  }

  parsed.chosen.min_time = seconds(parsed.smoke ? 0 : min_time);
  parsed.chosen.trims_repetitions = !*repetitions_option && !*min_time_option;
  if (parsed.smoke) {
    parsed.chosen.shrink = 100;
    repetitions = 1;
  }
  parsed.forwarded = {argv[0], "--benchmark_repetitions=" + std::to_string(repetitions)};
  parsed.has_format = !format.empty();
  if (parsed.has_format) {
    parsed.forwarded.push_back("--benchmark_format=" + format);
  }
  const auto others = app.remaining();
  parsed.forwarded.insert(parsed.forwarded.end(), others.begin(), others.end());
  for (const char* argument : std::span(argv + 1, argv + argc)) {
    parsed.arguments.append(parsed.arguments.empty() ? "" : " ").append(argument);
  }
  return parsed;
}

}  // namespace bench

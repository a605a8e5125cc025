#include "harness/command_line.hpp"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>

namespace bench {

command_line parse_command_line(int argc, char** argv) {
  command_line parsed;
  double min_time = parsed.chosen.min_time.count();
  std::size_t repetitions = 5;
  std::string format;
  bool smoke = false;

  CLI::App app("Compares skua with other thread pools.", "skua-bench");
  app.allow_extras();
  app.footer(
      "Google Benchmark's other flags work too, such as --benchmark_filter=submit-1/skua,\n"
      "--benchmark_list_tests and --benchmark_out=result.json.");
  app.add_option("--workers", parsed.chosen.workers,
                 "Workers in each pool (default: the CPUs that this process may use)")
      ->check(CLI::Range(1, 4096));
  auto* repetitions_option =
      app.add_option(
             "--benchmark_repetitions", repetitions,
             "Repetitions of a timed row. Slow ones get fewer, unless this or the next is given")
          ->capture_default_str()
          ->check(CLI::Range(1, 10'000));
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
  app.add_flag("--smoke", smoke, "Check every row once at a tiny size; the figures mean nothing")
      ->excludes(repetitions_option, min_time_option);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    const int status = app.exit(error);
    std::cout.flush();
    std::_Exit(status);
  }

  parsed.chosen.min_time = seconds(smoke ? 0 : min_time);
  parsed.chosen.trims_repetitions = !*repetitions_option && !*min_time_option;
  if (smoke) {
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
  return parsed;
}

}  // namespace bench

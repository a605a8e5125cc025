#include <CLI/CLI.hpp>
#include <algorithm>
#include <string_view>

#include "commands.hpp"
#include "reader.hpp"

int main(int argc, char** argv) {
  namespace prof = skua::prof;
  constexpr int bad_usage = 2;

  CLI::App app("Tells why a skua thread pool is slow, and where.", "skua-prof");
  app.set_version_flag("--version", "skua-prof " SKUA_VERSION);
  app.require_subcommand(1);

  std::string recording = "skua-profile.json";
  auto* run =
      app.add_subcommand("run", "Record a program, then print the report on standard error");
  run->add_option("-o,--output", recording, "Where the recording goes")->capture_default_str();
  run->footer("The program comes last: skua-prof run -o app.json -- ./app ARGUMENT...");
  run->prefix_command();

  std::string format = "text";
  std::string output;
  auto* report = app.add_subcommand("report", "Print the findings and tables of a recording");
  report
      ->add_option("recording", recording,
                   "A recording of up to " + std::to_string(prof::size_limit_in_mib) + " MiB")
      ->required();
  report->add_option("-f,--format", format, "html is one page, with charts")
      ->capture_default_str()
      ->check(CLI::IsMember({"text", "json", "html"}));
  report->add_option("-o,--output", output, "Where the report goes (default: standard output)");

  try {
    // CLI11 would rewrite some of the program's arguments, such as "[a,b]", so it sees none.
    char** const end = argv + argc;
    const bool runs = argc > 1 && argv[1] == run->get_name();
    char** const dashes = runs ? std::find(argv, end, std::string_view("--")) : end;
    app.parse(static_cast<int>(dashes - argv), argv);
    if (run->parsed()) {
      std::vector<std::string> command = run->remaining();
      command.insert(command.end(), command.empty() && dashes != end ? dashes + 1 : dashes, end);
      if (command.empty()) {
        throw CLI::RequiredError("A program to run");
      }
      if (command.front().starts_with('-')) {
        throw CLI::ExtrasError({command.front()});
      }
      prof::end_like(prof::run(command, recording));
    }
    prof::report(recording, format, output);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_usage;
  } catch (const std::exception& error) {
    prof::complain(error.what());
    return 1;
  }
}

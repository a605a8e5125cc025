#include <CLI/CLI.hpp>
#include <iostream>

#include "files.hpp"
#include "printable.hpp"
#include "report/comparison.hpp"
#include "report/load.hpp"
#include "report/markdown.hpp"
#include "report/render.hpp"
#include "report/sections.hpp"
#include "report/words.hpp"

namespace bench::report {
namespace {

struct request {
  std::string result;
  std::string later_result;
  std::string output;
  std::string format;
  bool lists_all = false;
  std::vector<std::string> documents;
  std::string images;
};

void deliver(const request& asked, const std::string& subject, const document& report) {
  if (skua::same_file(asked.output, asked.result) ||
      skua::same_file(asked.output, asked.later_result)) {
    throw std::runtime_error("the report would overwrite the result " + asked.output);
  }
  const bool as_page =
      asked.format.empty() ? asked.output.ends_with(".html") : asked.format == "html";
  skua::write_report(asked.output, as_page ? as_html(subject, report) : as_text(report));
}

void add_output_options(CLI::App& command, request& asked) {
  command.add_option("-o,--output", asked.output,
                     "Where the report goes (default: standard output)");
  command
      .add_option("-f,--format", asked.format,
                  "html is one page, with any charts (default: html for an output named *.html)")
      ->check(CLI::IsMember({"text", "html"}));
}

void add_show(CLI::App& app, request& asked) {
  CLI::App& command = *app.add_subcommand("show", "Report on one result");
  command.add_option("result", asked.result, "Saved by skua-bench --benchmark_out=FILE")
      ->required();
  add_output_options(command, asked);
  command.callback([&asked] {
    const summary all = load(asked.result);
    deliver(asked, fact(all, "cpu_model"), describe(all));
  });
}

void add_compare(CLI::App& app, request& asked) {
  CLI::App& command =
      *app.add_subcommand("compare", "Mark the figures that differ beyond the noise");
  command.add_option("before", asked.result, "The earlier result")->required();
  command.add_option("after", asked.later_result, "The later result")->required();
  command.add_flag("--all", asked.lists_all, "List the figures that do not differ too");
  add_output_options(command, asked);
  command.callback([&asked] {
    const summary before = load(asked.result);
    const summary after = load(asked.later_result);
    deliver(asked, fact(before, "date") + " against " + fact(after, "date"),
            compare(before, after, asked.lists_all));
  });
}

void add_figures(CLI::App& app, request& asked) {
  CLI::App& command = *app.add_subcommand("figures", "Rewrite the marked parts of Markdown files");
  command.add_option("result", asked.result, "A saved result")->required();
  command.add_option("documents", asked.documents, "The Markdown files")->required();
  command.add_option("--images", asked.images, "The folder for the charts")->required();
  command.callback([&asked] {
    const summary all = load(asked.result);
    if (fact(all, "mode") == "smoke") {
      throw std::runtime_error(asked.result + " is a smoke run, whose figures mean nothing");
    }
    fill_in(describe(all), asked.documents, asked.images);
  });
}

}  // namespace
}  // namespace bench::report

int main(int argc, char** argv) {
  constexpr int bad_usage = 2;

  CLI::App app("Makes reports from the results that skua-bench saves.", "skua-bench-report");
  app.require_subcommand(1);
  bench::report::request asked;
  bench::report::add_show(app, asked);
  bench::report::add_compare(app, asked);
  bench::report::add_figures(app, asked);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_usage;
  } catch (const std::exception& error) {
    std::cerr << "skua-bench-report: " << skua::printable(error.what()) << '\n';
    return 1;
  }
}

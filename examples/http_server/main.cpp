#include <CLI/CLI.hpp>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <skua/options.hpp>

#include "server.hpp"

int main(int count, char** arguments) {
  http_server::settings chosen;
  CLI::App app("An HTTP server on 127.0.0.1 that runs each connection as one task.");
  app.option_defaults()->always_capture_default();
  app.add_option("--port", chosen.port, "The port; 0 takes any free one");
  app.add_option("--threads", chosen.threads, "Connections that are served at once")
      ->check(CLI::Range(std::size_t{1}, skua::max_threads));
  app.add_option("--capacity", chosen.capacity, "Connections that may wait in the pool")
      ->check(CLI::Range(1, 1'000'000));
  app.add_option("--timeout", chosen.timeout_seconds, "Seconds to wait for a silent client")
      ->check(CLI::Range(1, 3600));
  auto* shed = app.add_flag("--shed", chosen.shed, "When the pool is full, answer 503, not wait");
  app.add_flag("--classic", chosen.classic, "Use the classic pool, not skua")->excludes(shed);
  CLI11_PARSE(app, count, arguments);

  try {
    http_server::serve(chosen);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
  }
}

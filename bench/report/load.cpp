#include "report/load.hpp"

#include <cmath>
#include <sstream>

#include "files.hpp"
#include "printable.hpp"
#include "results/saved.hpp"

namespace bench::report {
namespace {

// A full run saves a few MiB.
constexpr std::size_t size_limit_in_mib = 64;

results parse(const std::string& text) {
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) {
    throw skua::unreadable("the file is empty");
  }
  // This also spares parsing a large file of another kind.
  if (!text.contains("\"skua_bench_format\"")) {
    throw skua::unreadable(
        "not a result of skua-bench, or only the start of one: --benchmark_out saves it as "
        "uncompressed JSON in UTF-8, with \"skua_bench_format\" in its context");
  }
  std::istringstream stream(text);
  return read_results(stream);
}

void clean(std::string& text) { text = skua::printable(text); }

void clean(double value) {
  if (std::abs(value) > 1e15) {
    throw skua::unreadable("the result is damaged: it holds a number beyond 10^15");
  }
}

template <class Value>
void clean(std::vector<Value>& values) {
  for (Value& each : values) {
    clean(each);
  }
}

template <class Value>
void clean(by_name<Value>& values) {
  by_name<Value> cleaned;
  for (auto& [name, value] : values) {
    clean(value);
    cleaned[skua::printable(name)] = std::move(value);
  }
  values = std::move(cleaned);
}

void clean(row_result& measured) {
  row_description& row = measured.row;
  for (std::string* text : {&row.name, &row.workload, &row.about, &row.unit}) {
    clean(*text);
  }
  clean(row.bystanders);
  clean(row.parameters);
  for (pool_result& each : measured.pools) {
    clean(each.pool);
    clean(each.error);
    clean(each.counters);
  }
}

// Where a result was saved is no option of the run, and no business of a published report.
void forget_output(std::string& arguments) {
  std::string kept = " " + arguments;
  for (std::size_t start = 0; (start = kept.find(" --benchmark_out")) != std::string::npos;) {
    kept.erase(start, kept.find(" --", start + 1) - start);
  }
  arguments = kept.erase(0, 1);
}

}  // namespace

summary load(const std::string& path) {
  try {
    results saved = parse(skua::read_file(path, size_limit_in_mib));
    clean(saved.context);
    forget_output(saved.context["arguments"]);
    for (row_result& each : saved.rows) {
      clean(each);
    }
    return summarize(saved);
  } catch (const std::runtime_error& error) {
    throw skua::unreadable(path + ": " + error.what());
  }
}

}  // namespace bench::report

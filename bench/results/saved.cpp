#include "results/saved.hpp"

#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace bench {

NLOHMANN_JSON_SERIALIZE_ENUM(target::kind,
                             {{target::kind::at_most, "at_most"},
                              {target::kind::times_faster_than_best, "times_faster_than_best"},
                              {target::kind::times_classic_at_most, "times_classic_at_most"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(target, rule, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(row_description, name, workload, suite, about, unit, goal,
                                   bystanders, parameters)

namespace {

using nlohmann::json;

void require(bool holds, const std::string& otherwise) {
  if (!holds) {
    throw std::runtime_error(otherwise);
  }
}

// A repetition is named "workload/pool/...", and labelled with its row's name.
pool_result& result_for(results& all, const json& repetition) {
  const auto label = repetition.at("label").get<std::string>();
  const auto row = std::ranges::find_if(
      all.rows, [&](const row_result& each) { return each.row.name == label; });
  require(row != all.rows.end(), "a repetition belongs to no row that the file describes");
  const auto name = repetition.at("name").get<std::string>();
  const auto start = name.find('/') + 1;
  const auto pool = name.substr(start, name.find('/', start) - start);
  const auto found = std::ranges::find(row->pools, pool, &pool_result::pool);
  return found != row->pools.end() ? *found : row->pools.emplace_back(pool_result{pool, {}, {}});
}

void add_repetition(pool_result& result, const json& repetition) {
  if (repetition.contains("error_message")) {
    result.error = repetition.at("error_message").get<std::string>();
    return;
  }
  for (const auto counter : counter_names) {
    const std::string name(counter);
    if (const auto value = repetition.value(name, not_measured); value != not_measured) {
      result.counters[name].push_back(value);
    }
  }
}

results read_document(const json& document) {
  results all;
  for (const auto& [key, value] : document.at("context").items()) {
    if (value.is_primitive()) {
      all.context[key] = value.is_string() ? value.get<std::string>() : value.dump();
    }
  }
  require(all.context.contains("skua_bench_format"),
          "this JSON was not saved by skua-bench, or by one too old to describe its rows");
  require(all.context["skua_bench_format"] == saved_format,
          "this result is in a format that only another version of skua-bench reads");
  for (const auto& row : json::parse(all.context["rows"])) {
    const auto& added = all.rows.emplace_back(row_result{row.get<row_description>(), {}});
    require(added.row.parameters.contains("workers"), "a row does not give its workers");
  }
  all.context.erase("rows");
  for (const auto& entry : document.at("benchmarks")) {
    if (entry.at("run_type").get<std::string>() == "iteration") {
      add_repetition(result_for(all, entry), entry);
    }
  }
  require(!all.rows.empty() &&
              std::ranges::none_of(all.rows, [](const auto& each) { return each.pools.empty(); }),
          "the repetitions are missing, as after --benchmark_report_aggregates_only");
  return all;
}

}  // namespace

std::string describe_rows(const results& measured) {
  auto rows = json::array();
  for (const auto& each : measured.rows) {
    rows.push_back(each.row);
  }
  return rows.dump();
}

results read_results(std::istream& saved) {
  try {
    return read_document(json::parse(saved));
  } catch (const json::parse_error& error) {
    throw std::runtime_error(saved.eof() ? "the result is cut off"
                                         : "the result is not valid JSON at byte " +
                                               std::to_string(error.byte));
  } catch (const json::exception& error) {
    throw std::runtime_error(std::string("this is not a whole result of skua-bench: ") +
                             error.what());
  }
}

}  // namespace bench

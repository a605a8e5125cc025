// What a report says, whatever its format.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "chart/measurements.hpp"
#include "table.hpp"

namespace bench::report {

using skua::presentation::table;

struct remark {
  std::string text;
  bool is_warning = false;
};

struct illustration {
  std::string name;  // Unique in a report. Its file is named after it.
  skua::chart::plot drawn;
  std::string caption;
};

using block = std::variant<remark, table, illustration>;

struct section {
  std::string name;  // As a document's marker gives it.
  std::string title;
  std::vector<block> blocks;  // None if the run did not measure its rows.
};

using document = std::vector<section>;

}  // namespace bench::report

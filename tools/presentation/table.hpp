#pragma once

#include <string>
#include <vector>

namespace skua::inline presentation {

/// Whatever lays it out also escapes it. Each row has a cell for each heading.
struct table {
  struct row {
    std::string label;
    std::vector<std::string> cells;
  };

  std::string title;
  std::string label_heading;
  std::vector<std::string> headings;
  std::vector<row> rows = {};
  /// How to read it, and how many rows were left out.
  std::string note = {};
};

}  // namespace skua::inline presentation

#pragma once

#include <string>
#include <vector>

#include "report/document.hpp"

namespace bench::report {

// In each Markdown file, puts the section NAME between the lines `<!-- figures: NAME -->` and
// `<!-- end of figures -->`, and saves its charts in `images`. A bad marker changes no file.
void fill_in(const document& report, const std::vector<std::string>& paths,
             const std::string& images);

}  // namespace bench::report

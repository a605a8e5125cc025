#pragma once

#include <string>

#include "report/document.hpp"

namespace bench::report {

// One page that needs no other file.
std::string as_html(const std::string& subject, const document& report);

// Without the charts.
std::string as_text(const document& report);

}  // namespace bench::report

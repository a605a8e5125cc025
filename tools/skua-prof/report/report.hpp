#pragma once

#include <string>
#include <vector>

#include "diagnosis/diagnose.hpp"
#include "recording.hpp"

namespace skua::prof {

std::string text_report(const recording& recorded, const std::vector<finding>& findings);
std::string json_report(const recording& recorded, const std::vector<finding>& findings);
std::string html_report(const recording& recorded, const std::vector<finding>& findings);

}  // namespace skua::prof

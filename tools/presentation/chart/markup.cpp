#include "chart/markup.hpp"

namespace skua::chart {

markup::markup(const std::string& text) {
  for (const char letter : text) {
    if (!std::string_view("&<>\"'").contains(letter)) {
      source_ += letter;
    } else {
      source_ += "&#" + std::to_string(letter) + ";";
    }
  }
}

markup markup::verbatim(std::string source) {
  markup result;
  result.source_ = std::move(source);
  return result;
}

markup element(std::string_view tag, markup::attributes attributes, const markup& content) {
  std::string source = "<";
  source.append(tag);
  for (const auto& [name, value] : attributes) {
    source.append(" ").append(name).append("=\"");
    source.append(markup(std::string(value)).source()).append("\"");
  }
  source.append(">").append(content.source()).append("</").append(tag).append(">");
  return markup::verbatim(std::move(source));
}

}  // namespace skua::chart

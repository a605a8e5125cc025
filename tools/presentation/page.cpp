#include "page.hpp"

#include "page_head.hpp"
#include "printable.hpp"

namespace skua::inline presentation {
namespace {

using chart::element;
using chart::markup;

markup table_row(const std::string& label, const std::vector<std::string>& cells, const char* tag) {
  markup content = tagged("th", label);
  for (const std::string& cell : cells) {
    content += tagged(tag, cell);
  }
  return element("tr", {}, content);
}

}  // namespace

markup tagged(const char* tag, const std::string& words) {
  return element(tag, {}, printable(words));
}

markup figure(const std::string& title, const std::string& caption, const markup& drawn) {
  return element("figure", {},
                 tagged("h3", title) + element("div", {}, drawn) + tagged("figcaption", caption));
}

markup figure(const table& shown) {
  markup rows;
  for (const table::row& row : shown.rows) {
    rows += table_row(row.label, row.cells, "td");
  }
  const markup head = element("thead", {}, table_row(shown.label_heading, shown.headings, "th"));
  return figure(shown.title, shown.note, element("table", {}, head + element("tbody", {}, rows)));
}

std::string html_page(const std::string& tool, const std::string& subject, const markup& body) {
  const markup head = markup::verbatim(page_head) + tagged("title", tool + ": " + subject);
  const markup heading = element("h1", {}, tagged("small", tool) + printable(subject));
  const markup page = element("html", {{"lang", "en"}},
                              element("head", {}, head) + element("body", {}, heading + body));
  return "<!DOCTYPE html>\n" + page.source() + "\n";
}

}  // namespace skua::inline presentation

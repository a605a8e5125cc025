#include "chart/markup.hpp"
#include "printable.hpp"
#include "report/content.hpp"
#include "report/figures.hpp"
#include "report/page_head.hpp"
#include "report/report.hpp"

namespace skua::prof {
namespace {

using chart::element;
using chart::markup;

markup text(const char* tag, const std::string& words) {
  return element(tag, {}, printable(words));
}

markup card(const finding& found, std::size_t rank) {
  const markup heading = text("strong", std::to_string(rank) + ". " + found.cause) +
                         (found.site.empty() ? markup() : text("code", found.site)) +
                         text("span", cost_of(found));
  const markup details = text("dt", "Evidence") + text("dd", found.evidence) +
                         text("dt", "Advice") + text("dd", found.advice);
  return element("article", {}, element("h3", {}, heading) + element("dl", {}, details));
}

markup findings_section(const recording& recorded, const std::vector<finding>& findings) {
  markup content = text("h2", "Findings");
  for (std::size_t index = 0; index < findings.size(); ++index) {
    content += card(findings[index], index + 1);
  }
  if (findings.empty()) {
    content += element("p", {{"class", "healthy"}}, without_findings(recorded));
  }
  markup notes;
  for (const std::string& caveat : caveats(recorded)) {
    notes += text("li", caveat);
  }
  return element("section", {{"id", "findings"}}, content + element("ul", {}, notes));
}

markup table_row(const std::string& label, const std::vector<std::string>& cells, const char* tag) {
  markup content = text("th", label);
  for (const std::string& cell : cells) {
    content += text(tag, cell);
  }
  return element("tr", {}, content);
}

markup lay_out(const std::vector<table>& tables) {
  markup result;
  for (const table& each : tables) {
    markup rows;
    for (const table::row& row : each.rows) {
      rows += table_row(row.label, row.cells, "td");
    }
    const markup head = element("thead", {}, table_row(each.label_heading, each.headings, "th"));
    result +=
        figure(each.title, each.note, element("table", {}, head + element("tbody", {}, rows)));
  }
  return result;
}

}  // namespace

std::string html_report(const recording& recorded, const std::vector<finding>& findings) {
  markup body = element("h1", {}, text("small", "skua-prof") + printable(recorded.program)) +
                text("p", overview(recorded)) + findings_section(recorded, findings);
  for (const pool& one : recorded.pools) {
    body += element("section", {},
                    text("h2", title_of(recorded, one)) + text("p", summary_of(one)) +
                        figures(one, recorded.slices) + lay_out(pool_tables(one)));
  }
  if (!recorded.mutexes.empty()) {
    body += element("section", {}, text("h2", "Mutexes") + lay_out(mutex_tables(recorded)));
  }
  const markup head = markup::verbatim(page_head) + text("title", "skua-prof: " + recorded.program);
  const markup page =
      element("html", {{"lang", "en"}}, element("head", {}, head) + element("body", {}, body));
  return "<!DOCTYPE html>\n" + page.source() + "\n";
}

}  // namespace skua::prof

#include "chart/markup.hpp"
#include "page.hpp"
#include "report/content.hpp"
#include "report/figures.hpp"
#include "report/report.hpp"

namespace skua::prof {
namespace {

using chart::element;
using chart::markup;

markup card(const finding& found, std::size_t rank) {
  const markup heading = tagged("strong", std::to_string(rank) + ". " + found.cause) +
                         (found.site.empty() ? markup() : tagged("code", found.site)) +
                         tagged("span", cost_of(found));
  const markup details = tagged("dt", "Evidence") + tagged("dd", found.evidence) +
                         tagged("dt", "Advice") + tagged("dd", found.advice);
  return element("article", {}, element("h3", {}, heading) + element("dl", {}, details));
}

markup findings_section(const recording& recorded, const std::vector<finding>& findings) {
  markup content = tagged("h2", "Findings");
  for (std::size_t index = 0; index < findings.size(); ++index) {
    content += card(findings[index], index + 1);
  }
  if (findings.empty()) {
    content += element("p", {{"class", "healthy"}}, without_findings(recorded));
  }
  markup notes;
  for (const std::string& caveat : caveats(recorded)) {
    notes += tagged("li", caveat);
  }
  return element("section", {{"id", "findings"}}, content + element("ul", {}, notes));
}

markup tables_as_html(const std::vector<table>& tables) {
  markup result;
  for (const table& each : tables) {
    result += figure(each);
  }
  return result;
}

}  // namespace

std::string html_report(const recording& recorded, const std::vector<finding>& findings) {
  markup body = tagged("p", overview(recorded)) + findings_section(recorded, findings);
  for (const pool& one : recorded.pools) {
    body += element("section", {},
                    tagged("h2", title_of(recorded, one)) + tagged("p", summary_of(one)) +
                        figures(one, recorded.slices) + tables_as_html(pool_tables(one)));
  }
  if (!recorded.mutexes.empty()) {
    body +=
        element("section", {}, tagged("h2", "Mutexes") + tables_as_html(mutex_tables(recorded)));
  }
  return html_page("skua-prof", recorded.program, body);
}

}  // namespace skua::prof

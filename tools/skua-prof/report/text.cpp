#include "printable.hpp"
#include "report/content.hpp"
#include "report/report.hpp"
#include "terminal.hpp"

namespace skua::prof {
namespace {

std::string list(const std::vector<finding>& findings) {
  std::string result;
  std::size_t rank = 0;
  for (const finding& found : findings) {
    const std::string place = found.site.empty() ? "" : " at " + found.site;
    result += "\n" + std::to_string(++rank) + ". ";
    result += printable(found.cause + place + ": " + cost_of(found)) + "\n";
    result += paragraph("   Evidence: ", found.evidence);
    result += paragraph("   Advice:   ", found.advice);
  }
  return result;
}

std::string heading(const std::string& title) { return "\n== " + printable(title) + " ==\n"; }

std::string lay_out(const std::vector<table>& tables) {
  std::string result;
  for (const table& each : tables) {
    result += terminal_table(each);
  }
  return result;
}

}  // namespace

std::string text_report(const recording& recorded, const std::vector<finding>& findings) {
  std::string result = "skua-prof: " + printable(recorded.program) + "\n";
  result += heading("Findings");
  result += findings.empty() ? without_findings(recorded) + "\n" : list(findings);
  result += heading("Recording") + paragraph("", overview(recorded));
  for (const std::string& caveat : caveats(recorded)) {
    result += paragraph("Note: ", caveat);
  }
  for (const pool& one : recorded.pools) {
    result += heading(title_of(recorded, one)) + paragraph("", summary_of(one));
    result += lay_out(pool_tables(one));
  }
  if (!recorded.mutexes.empty()) {
    result += heading("Mutexes") + lay_out(mutex_tables(recorded));
  }
  return result;
}

}  // namespace skua::prof

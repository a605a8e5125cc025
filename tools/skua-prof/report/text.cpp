#include <algorithm>
#include <sstream>

#include "printable.hpp"
#include "report/content.hpp"
#include "report/report.hpp"

namespace skua::prof {
namespace {

constexpr std::size_t line_width = 100;

std::size_t width_of(const std::string& text) {
  const auto starts_a_letter = [](char byte) { return (byte & 0xC0) != 0x80; };
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_a_letter));
}

/// Wraps the words, and lines them up after `lead`.
std::string paragraph(const std::string& lead, const std::string& text) {
  std::string result = lead;
  std::size_t used = 0;
  std::istringstream words(printable(text));
  for (std::string word; words >> word;) {
    if (used > 0 && lead.size() + used + 1 + width_of(word) > line_width) {
      result.append("\n").append(lead.size(), ' ');
      used = 0;
    } else if (used > 0) {
      result += ' ';
      ++used;
    }
    result += word;
    used += width_of(word);
  }
  return result + "\n";
}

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

/// Labels come last, where a long path or a wide letter moves no column.
std::string lay_out(table shown) {
  shown.rows.insert(shown.rows.begin(), {shown.label_heading, shown.headings});
  std::vector<std::size_t> widths(shown.headings.size());
  for (table::row& row : shown.rows) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      row.cells[column] = printable(row.cells[column]);
      widths[column] = std::max(widths[column], width_of(row.cells[column]));
    }
  }
  std::string result = "\n" + shown.title + "\n";
  for (const table::row& row : shown.rows) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      result.append(2 + widths[column] - width_of(row.cells[column]), ' ') += row.cells[column];
    }
    result += "  " + printable(row.label) + "\n";
  }
  return shown.note.empty() ? result : result + paragraph("  ", shown.note);
}

std::string heading(const std::string& title) { return "\n== " + printable(title) + " ==\n"; }

std::string lay_out(const std::vector<table>& tables) {
  std::string result;
  for (const table& each : tables) {
    result += lay_out(each);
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

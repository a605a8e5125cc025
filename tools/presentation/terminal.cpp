#include "terminal.hpp"

#include <algorithm>
#include <sstream>

#include "printable.hpp"

namespace skua::inline presentation {
namespace {

constexpr std::size_t line_width = 100;

std::size_t width_of(const std::string& text) {
  const auto starts_a_letter = [](char byte) { return (byte & 0xC0) != 0x80; };
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_a_letter));
}

}  // namespace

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

std::string terminal_table(table shown) {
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

}  // namespace skua::inline presentation

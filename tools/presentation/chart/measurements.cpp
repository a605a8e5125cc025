#include "chart/measurements.hpp"

#include <algorithm>
#include <cmath>

#include "chart/drawing.hpp"

namespace skua::chart {
namespace {

// Larger than in the dense charts, as a README shows these at less than their width.
markup in_large_letters(const markup& drawn) { return element("g", {{"font-size", "14"}}, drawn); }

/// The room for the longest of the rows' texts, and a gap.
double column_width(const std::vector<bar>& rows, std::string bar::* words, std::size_t limit) {
  std::size_t longest = 0;
  for (const bar& row : rows) {
    longest = std::max(longest, (row.*words).size());
  }
  return large_letter_width * static_cast<double>(std::min(longest, limit) + 2);
}

}  // namespace

plot bars(const std::string& title, const std::vector<bar>& rows, const axis& across, double base) {
  constexpr double pitch = 26;
  constexpr std::size_t label_limit = 32;
  constexpr std::size_t figure_limit = 10;
  constexpr std::size_t note_limit = 44;
  const double start = column_width(rows, &bar::label, label_limit);
  const double notes = width - column_width(rows, &bar::note, note_limit);
  const double end = notes - column_width(rows, &bar::figure, figure_limit);
  const double bottom = pitch * static_cast<double>(rows.size());
  const auto place = [&](double value) { return std::lerp(start, end, across.position(value)); };

  markup drawn;
  for (const double tick : across.ticks) {
    drawn += faint(place(tick) - 0.5, 0, 1, bottom + 4, tick == base ? 0.7 : 0.15);
    drawn += text(place(tick), bottom + 16, "middle", across.label(tick));
  }
  double y = pitch / 2;
  for (const bar& row : rows) {
    const auto& [value, least, most, details] = row.measured;
    const double length = std::max(std::abs(place(value) - place(base)), 1.5);
    drawn += text(start - 10, y, "end", tooltip(row.label) + shortened(row.label, label_limit + 2));
    drawn += filled(rectangle(place(std::min(value, base)), y - 8, length, 16), row.colour, 1,
                    tooltip(details));
    drawn += faint(place(least), y - 0.75, place(most) - place(least), 1.5, 0.7);
    drawn += element("g", {{"font-weight", "bold"}},
                     text(notes, y, "end", shortened(row.figure, figure_limit + 2)));
    drawn += text(notes + 12, y, "start", shortened(row.note, note_limit + 2));
    y += pitch;
  }
  return {title, bottom + line_height + 6, in_large_letters(drawn)};
}

plot curves(const std::string& title, const std::vector<curve>& lines, const axis& across,
            const std::string& across_name, const axis& up) {
  std::vector<series> legend(lines.size());
  std::ranges::transform(lines, legend.begin(), &curve::named);
  markup drawn;
  const double top = draw_legend(drawn, legend) + 10;
  const double bottom = top + 260;
  const auto y_of = [&](double value) { return std::lerp(bottom, top, up.position(value)); };

  drawn += grid(across, top, bottom) + levels(up, top, bottom);
  drawn += text(left + plot_width / 2, bottom + 14 + line_height, "middle", across_name);
  for (const curve& line : lines) {
    std::string outline;
    markup dots;
    for (const auto& [at, measured] : line.marks) {
      const double x = x_of(across, at);
      const double y = y_of(measured.value);
      const double highest = y_of(measured.most);
      outline += (outline.empty() ? "M" : "L") + number(x) + " " + number(y);
      dots += filled(rectangle(x - 0.75, highest, 1.5, y_of(measured.least) - highest) +
                         rectangle(x - 3, y - 3, 6, 6),
                     line.named.colour, 1, tooltip(measured.tooltip));
    }
    drawn += stroked(outline, line.named.colour, line.stands_out ? 3.5 : 1.5) + dots;
  }
  return {title, bottom + 2 * line_height + 4, in_large_letters(drawn)};
}

markup plot::as_element() const { return picture(title, height, drawn); }

std::string plot::as_file() const {
  constexpr double margin = 20;
  constexpr double top = 56;
  // Card and text change together, as a page's theme need not be the system's.
  const markup style = markup::verbatim(
      "<style>:root{color:#1c2530}.card{fill:#fff;stroke:#d0d7de}"
      "@media(prefers-color-scheme:dark){:root{color:#e3e8ee}.card{fill:#161b22;stroke:#303945}}"
      "</style>");
  const double wide = width + 2 * margin;
  const double high = height + top + margin;
  const markup card = element("rect", {{"class", "card"},
                                       {"x", "1"},
                                       {"y", "1"},
                                       {"rx", "10"},
                                       {"width", number(wide - 2)},
                                       {"height", number(high - 2)}});
  const markup heading = element("g",
                                 {{"fill", "currentColor"},
                                  {"font-family", "system-ui, sans-serif"},
                                  {"font-size", "19"},
                                  {"font-weight", "600"}},
                                 text(margin, 30, "start", title));
  const markup inset = element("svg",
                               {{"x", number(margin)},
                                {"y", number(top)},
                                {"width", number(width)},
                                {"height", number(height)}},
                               as_element());
  return element("svg",
                 {{"xmlns", "http://www.w3.org/2000/svg"},
                  {"viewBox", "0 0 " + number(wide) + " " + number(high)}},
                 style + card + heading + inset)
             .source() +
         "\n";
}

}  // namespace skua::chart

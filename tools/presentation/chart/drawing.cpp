#include "chart/drawing.hpp"

#include <cmath>
#include <format>

namespace skua::chart {

std::string number(double value) {
  std::string text = std::format("{:.2f}", std::round(value * 100) / 100);
  text.erase(text.find_last_not_of('0') + 1);
  return text.ends_with('.') ? text.erase(text.size() - 1) : text;
}

double x_of(const axis& across, double value) { return left + across.position(value) * plot_width; }

markup tooltip(const std::string& text) { return element("title", {}, text); }

markup text(double x, double y, const char* anchor, const markup& content) {
  return element("text", {{"x", number(x)}, {"y", number(y + 4)}, {"text-anchor", anchor}},
                 content);
}

std::string shortened(const std::string& label, std::size_t letters) {
  std::size_t columns = 0;
  for (std::size_t start = label.size(); start-- > 1;) {
    const auto byte = static_cast<unsigned char>(label[start]);
    // Continuation bytes take no room, and letters of three bytes or more are often wide.
    const std::size_t room = byte >= 0xE0 ? 2 : (byte & 0xC0) == 0x80 ? 0 : 1;
    columns += room;
    if (room > 0 && columns >= letters - 2) {
      return "…" + label.substr(start);
    }
  }
  return label;
}

markup row_label(double y, const std::string& label) {
  return text(left - 8, y, "end", tooltip(label) + shortened(label));
}

std::string rectangle(double x, double y, double wide, double high) {
  return "M" + number(x) + " " + number(y) + "h" + number(wide) + "v" + number(high) + "H" +
         number(x) + "z";
}

markup filled(const std::string& outline, const std::string& colour, double opacity,
              const markup& content) {
  return element("path", {{"d", outline}, {"fill", colour}, {"opacity", number(opacity)}}, content);
}

markup faint(double x, double y, double wide, double high, double opacity) {
  return filled(rectangle(x, y, wide, high), "currentColor", opacity);
}

markup stroked(const std::string& outline, const std::string& colour, double thickness) {
  return element(
      "path",
      {{"d", outline}, {"fill", "none"}, {"stroke", colour}, {"stroke-width", number(thickness)}});
}

markup levels(const axis& up, double top, double bottom) {
  markup drawn;
  for (const double tick : up.ticks) {
    const double y = bottom - up.position(tick) * (bottom - top);
    drawn += faint(left, y - 0.5, plot_width, 1, 0.15) + text(left - 8, y, "end", up.label(tick));
  }
  return drawn;
}

markup grid(const axis& across, double top, double bottom) {
  markup drawn;
  for (const double tick : across.ticks) {
    const double x = x_of(across, tick);
    drawn += faint(x - 0.5, top, 1, bottom - top + 4, 0.15);
    drawn += text(x, bottom + 14, "middle", across.label(tick));
  }
  return drawn;
}

double draw_legend(markup& drawn, const std::vector<series>& legend) {
  double x = left;
  double y = 0;
  for (const series& entry : legend) {
    const std::string name = shortened(entry.name);
    const double room = 32 + large_letter_width * static_cast<double>(name.size());
    if (x + room > width) {
      x = left;
      y += line_height;
    }
    drawn += filled(rectangle(x, y + 4, 10, 10), entry.colour);
    drawn += text(x + 15, y + 9, "start", tooltip(entry.name) + name);
    x += room;
  }
  return y + line_height + 4;
}

markup picture(const std::string& title, double height, const markup& drawn) {
  return element("svg",
                 {{"xmlns", "http://www.w3.org/2000/svg"},
                  {"viewBox", "0 0 " + number(width) + " " + number(height)},
                  {"role", "img"},
                  {"aria-label", title},
                  {"fill", "currentColor"},
                  {"font-family", "ui-monospace, Menlo, Consolas, monospace"},
                  {"font-size", "12"}},
                 drawn);
}

}  // namespace skua::chart

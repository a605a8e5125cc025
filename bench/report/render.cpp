#include "report/render.hpp"

#include "page.hpp"
#include "terminal.hpp"

namespace bench::report {
namespace {

using skua::chart::element;
using skua::chart::markup;

struct html_writer {
  markup operator()(const remark& said) const {
    return said.is_warning ? element("article", {}, said.text) : skua::tagged("p", said.text);
  }
  markup operator()(const table& shown) const { return skua::figure(shown); }
  markup operator()(const illustration& shown) const {
    return skua::figure(shown.drawn.title, shown.caption, shown.drawn.as_element());
  }
};

struct text_writer {
  std::string operator()(const remark& said) const {
    return said.is_warning ? skua::paragraph("Warning: ", said.text)
                           : "\n" + skua::paragraph("", said.text);
  }
  std::string operator()(const table& shown) const { return skua::terminal_table(shown); }
  std::string operator()(const illustration&) const { return ""; }
};

}  // namespace

std::string as_html(const std::string& subject, const document& report) {
  markup body;
  for (const section& part : report) {
    markup content = skua::tagged("h2", part.title);
    for (const block& each : part.blocks) {
      content += std::visit(html_writer{}, each);
    }
    if (!part.blocks.empty()) {
      body += element("section", {{"id", part.name}}, content);
    }
  }
  return skua::html_page("skua-bench", subject, body);
}

std::string as_text(const document& report) {
  std::string text;
  for (const section& part : report) {
    if (!part.blocks.empty()) {
      text += (text.empty() ? "== " : "\n== ") + part.title + " ==\n";
    }
    for (const block& each : part.blocks) {
      text += std::visit(text_writer{}, each);
    }
  }
  return text;
}

}  // namespace bench::report

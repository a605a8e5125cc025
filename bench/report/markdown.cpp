#include "report/markdown.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>

#include "files.hpp"

namespace bench::report {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view opening = "<!-- figures: ";
constexpr std::string_view closing = "<!-- end of figures -->";
constexpr std::size_t markdown_limit_in_mib = 16;

using files_to_write = std::map<fs::path, std::string>;

// Keeps a name from ending a cell, or from becoming a link, a tag or a marker.
std::string escaped(const std::string& text) {
  std::string result;
  for (const char letter : text) {
    if (std::string_view("\\`*[]<|&!#~$").contains(letter)) {
      result += '\\';
    }
    result += letter;
  }
  return result;
}

std::string file_name_for(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  return "bench-" + name + ".svg";
}

std::string markdown_row(const std::string& label, const std::vector<std::string>& cells) {
  std::string line = "| " + escaped(label) + " |";
  for (const std::string& cell : cells) {
    line += " " + escaped(cell) + " |";
  }
  return line + "\n";
}

struct markdown_writer {
  fs::path folder;
  fs::path images;
  files_to_write& files;

  std::string operator()(const remark& said) const {
    return (said.is_warning ? "**Warning:** " : "") + escaped(said.text) + "\n";
  }

  std::string operator()(const table& shown) const {
    std::string text = "**" + escaped(shown.title) + "**\n\n" +
                       markdown_row(shown.label_heading, shown.headings) +
                       markdown_row("---", std::vector<std::string>(shown.headings.size(), "---"));
    for (const table::row& row : shown.rows) {
      text += markdown_row(row.label, row.cells);
    }
    return shown.note.empty() ? text : text + "\n" + escaped(shown.note) + "\n";
  }

  std::string operator()(const illustration& shown) const {
    const fs::path path = images / file_name_for(shown.name);
    files[path] = shown.drawn.as_file();
    return "![" + escaped(shown.drawn.title) + "](" + fs::relative(path, folder).generic_string() +
           ")\n\n" + escaped(shown.caption) + "\n";
  }
};

std::string as_markdown(const document& report, const std::string& name,
                        const markdown_writer& writer) {
  const auto part = std::ranges::find(report, name, &section::name);
  if (part == report.end()) {
    std::string names;
    for (const section& each : report) {
      names += " " + each.name;
    }
    throw skua::unreadable("there is no section \"" + name + "\", only" + names);
  }
  std::string text = part->blocks.empty() ? "\nThis run did not measure these rows.\n" : "";
  for (const block& each : part->blocks) {
    text += "\n" + std::visit(writer, each);
  }
  return "\n" + text + "\n";
}

std::string filled_in(std::string text, const document& report, const markdown_writer& writer) {
  // A marker starts its line, so that prose can quote one.
  const std::string line_start = "\n" + std::string(opening);
  text.insert(0, "\n");
  std::size_t start = text.find(line_start);
  if (start == std::string::npos) {
    throw skua::unreadable("it has no line that starts with \"" + std::string(opening) + "\"");
  }
  while (start != std::string::npos) {
    start += line_start.size();
    const std::size_t name_end = text.find(" -->", start);
    const std::size_t end = text.find(closing, start);
    if (end == std::string::npos || end < name_end || text.find(line_start, start) < end) {
      throw skua::unreadable("a marker lacks its \"" + std::string(closing) + "\"");
    }
    const std::size_t inside = name_end + 4;
    text.replace(inside, end - inside,
                 as_markdown(report, text.substr(start, name_end - start), writer));
    start = text.find(line_start, inside);
  }
  return text.substr(1);
}

}  // namespace

void fill_in(const document& report, const std::vector<std::string>& paths,
             const std::string& images) {
  files_to_write files;
  for (const std::string& path : paths) {
    try {
      const markdown_writer writer{fs::absolute(path).parent_path(), fs::absolute(images), files};
      std::string text = filled_in(skua::read_file(path, markdown_limit_in_mib), report, writer);
      files[path] = std::move(text);
    } catch (const skua::unreadable& error) {
      throw skua::unreadable(path + ": " + error.what());
    }
  }
  fs::create_directories(images);
  for (const auto& [path, text] : files) {
    skua::write_file(path.string(), text);
  }
}

}  // namespace bench::report

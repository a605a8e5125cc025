#include "source_text.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <span>
#include <stdexcept>
#include <string_view>

namespace skua::model {
namespace {

// In characters, after "No model needs the ...".
constexpr std::size_t shortest_argument = 40;

constexpr std::array<std::string_view, 5> named_orderings{
    "order_acquire", "order_release", "order_acq_rel", "order_seq_cst", "_fence()"};
constexpr std::array<std::string_view, 5> operations{".load(", ".store(", ".exchange(", ".fetch_",
                                                     ".compare_exchange_"};

bool has_any(std::string_view text, std::span<const std::string_view> words) {
  return std::ranges::any_of(words,
                             [&](auto word) { return text.find(word) != std::string::npos; });
}

std::string_view code_of(std::string_view line) { return line.substr(0, line.find("//")); }

bool is_comment(std::string_view line) {
  return code_of(line).size() < line.size() &&
         code_of(line).find_first_not_of(' ') == std::string::npos;
}

// True if the statement that starts these lines passes an order.
bool passes_order(std::span<const std::string> lines) {
  const auto last = std::ranges::find_if(lines, [](std::string_view line) {
    return code_of(line).contains("order") ||
           code_of(line).find_first_of(";{") != std::string::npos;
  });
  return last != lines.end() && code_of(*last).contains("order");
}

std::filesystem::path path_of(std::string_view name) {
  const std::filesystem::path root = SKUA_SOURCE_DIR;
  for (const char* folder : {"include", "src", "test/model"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root / folder)) {
      if (entry.path().filename() == name) {
        return entry.path();
      }
    }
  }
  throw std::runtime_error("no file is named " + std::string(name));
}

}  // namespace

source_text::source_text(std::string_view name) {
  std::ifstream file(path_of(name));
  for (std::string line; std::getline(file, line);) {
    lines_.push_back(line);
  }
}

std::vector<unsigned> source_text::ordering_lines() const {
  std::vector<unsigned> found;
  for (unsigned i = 0; i < lines_.size(); ++i) {
    const std::string_view code = code_of(lines_[i]);
    if (has_any(code, named_orderings) ||
        (has_any(code, operations) && !passes_order(std::span(lines_).subspan(i)))) {
      found.push_back(i + 1);
    }
  }
  return found;
}

bool source_text::argues_for(const ordering& kept) const {
  std::string comment;
  for (std::size_t i = kept.where.line() - 1; i > 0 && is_comment(lines_.at(i - 1)); --i) {
    comment.insert(0, lines_[i - 1], lines_[i - 1].find("//") + 2);
  }
  const std::string opening = "No model needs the " + std::string(name_of(kept.kind));
  const std::size_t start = comment.find(opening);
  return start != std::string::npos && comment.size() >= start + opening.size() + shortest_argument;
}

}  // namespace skua::model

#include "files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <system_error>

namespace skua::inline presentation {
namespace {

void write(std::ostream& stream, const std::string& name, const std::string& text) {
  if (!(stream << text << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + name);
  }
}

}  // namespace

std::string read_file(const std::string& path, std::size_t size_limit_in_mib) {
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  std::string text;
  std::array<char, 1 << 16> block{};
  // The size is counted, not asked for, as a pipe has none.
  while (file && !std::feof(file.get()) && !std::ferror(file.get())) {
    const std::size_t size = std::fread(block.data(), 1, block.size(), file.get());
    if (text.size() + size > size_limit_in_mib << 20) {
      throw unreadable("the file is larger than the limit of " + std::to_string(size_limit_in_mib) +
                       " MiB");
    }
    text.append(block.data(), size);
  }
  if (!file || std::ferror(file.get())) {
    throw unreadable(std::generic_category().message(errno));
  }
  return text;
}

void write_report(const std::string& path, const std::string& text) {
  if (path.empty()) {
    write(std::cout, "the report", text);
  } else {
    write_file(path, text);
  }
}

void write_file(const std::string& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  write(file, path, text);
}

bool same_file(const std::string& one, const std::string& other) {
  std::error_code missing;
  return std::filesystem::equivalent(one, other, missing);
}

}  // namespace skua::inline presentation

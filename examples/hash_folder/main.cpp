// Prints the SHA-256 of every file under a folder, sorted by path, in the format of sha256sum.
#include <openssl/evp.h>

#include <array>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <memory>
#include <skua/parallel.hpp>
#include <skua/parallel_sort.hpp>
#include <skua/per_thread.hpp>
#include <skua/thread_pool.hpp>
#include <stdexcept>
#include <vector>

namespace {

using digest = std::array<unsigned char, 32>;
using read_buffer = std::array<char, std::size_t{64} * 1024>;

struct file {
  std::filesystem::path path;
  digest hash{};
};

digest sha256(const std::filesystem::path& path, read_buffer& buffer) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  std::ifstream input(path, std::ios::binary);
  bool good = context && EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr) == 1;
  while (good && input) {
    input.read(buffer.data(), std::ssize(buffer));
    const auto length = static_cast<std::size_t>(input.gcount());
    good = EVP_DigestUpdate(context.get(), buffer.data(), length) == 1;
  }
  digest hash{};
  if (!good || !input.eof() || EVP_DigestFinal_ex(context.get(), hash.data(), nullptr) != 1) {
    throw std::runtime_error("cannot hash " + path.string());
  }
  return hash;
}

std::vector<file> hash_files_under(const std::filesystem::path& folder) {
  std::vector<file> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) {
      files.push_back({entry.path()});
    }
  }

  skua::thread_pool pool;
  skua::per_thread<read_buffer> buffers;
  skua::parallel_for_each(pool, files,
                          [&](file& each) { each.hash = sha256(each.path, buffers.local()); });
  skua::parallel_sort(
      pool, files, [](const file& a, const file& b) { return a.path.native() < b.path.native(); });
  return files;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) {
    std::cerr << "usage: example-hash_folder FOLDER\n";
    return EXIT_FAILURE;
  }
  try {
    for (const file& each : hash_files_under(arguments[1])) {
      for (const unsigned byte : each.hash) {
        std::cout << std::hex << std::setfill('0') << std::setw(2) << byte;
      }
      std::cout << "  " << each.path.string() << '\n';
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
  }
}

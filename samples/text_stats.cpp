// text_stats FILE...   prints LINES WORDS BYTES LONGEST of the files joined, then how they were counted.
#include "text_stats.hpp"

#include <cerrno>
#include <chrono>
#include <fstream>
#include <iostream>
#include <span>
#include <system_error>
#include <vector>

namespace {

// In pieces, since a pipe has no size to ask for.
void append_file(const char* path, std::vector<char>& bytes) {
  constexpr std::size_t piece = 1 << 20;
  std::ifstream file(path, std::ios::binary);
  while (file) {
    const std::size_t had = bytes.size();
    bytes.resize(had + piece);
    file.read(bytes.data() + had, piece);
    bytes.resize(had + static_cast<std::size_t>(file.gcount()));
  }
  if (!file.eof())
    throw std::system_error(errno, std::generic_category(), std::string("cannot read ") + path);
}

void report(const std::vector<char>& host) {
  const weft::queue q;
  const weft::device_vector<char> bytes(host);

  // Loading the kernel and starting the threads are not part of the speed.
  const auto sample = static_cast<std::ptrdiff_t>(std::min<std::size_t>(bytes.size(), 1 << 17));
  text::measure(weft::device.on(q), weft::subrange(bytes.begin(), bytes.begin() + sample));

  const weft::queue_stats before = q.stats();
  const auto start = std::chrono::steady_clock::now();
  const text::stats found = text::measure(weft::device.on(q), bytes);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;

  std::cout << found.lines << ' ' << found.words << ' ' << found.bytes << ' ' << found.longest << '\n'
            << "back end: " << weft::config::backend_name << '\n'
            << "device:   " << q.get_device().name() << '\n'
            << "launches: " << (q.stats() - before).launches << '\n'
            << "GB/s:     " << (bytes.empty() ? 0 : static_cast<double>(bytes.size()) / took.count() / 1e9)
            << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("name at least one file to read");
  std::vector<char> bytes;
  for (const char* path : std::span(argv + 1, argv + argc)) append_file(path, bytes);
  report(bytes);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "text_stats: " << error.what() << '\n';
  return 1;
}

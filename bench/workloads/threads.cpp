// Each thread does the same work in the same functions: it prints and parses a
// small document with nlohmann/json. The argument is the number of threads.
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <thread>
#include <vector>

static void work(size_t *total) {
  nlohmann::json doc;
  for (int i = 0; i < 200; ++i)
    doc.push_back({{"id", i}, {"name", "item " + std::to_string(i)}});
  size_t size = 0;
  for (int round = 0; round < 1200; ++round)
    size += nlohmann::json::parse(doc.dump()).size();
  *total = size;
}

int main(int argc, char **argv) {
  std::vector<size_t> totals(argc > 1 ? std::atoi(argv[1]) : 2);
  std::vector<std::thread> threads;
  threads.reserve(totals.size());
  for (size_t &total : totals)
    threads.emplace_back(work, &total);
  for (std::thread &thread : threads)
    thread.join();
  std::printf("%zu\n", totals.back());
}

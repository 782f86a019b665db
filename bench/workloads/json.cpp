// Builds, prints and parses a document with nlohmann/json.
#include <cstdio>
#include <nlohmann/json.hpp>

int main() {
  nlohmann::json doc;
  for (int i = 0; i < 20000; ++i)
    doc.push_back({{"id", i},
                   {"name", "item " + std::to_string(i)},
                   {"price", i * 0.37},
                   {"tags", {"a", "b", i % 3}}});
  size_t total = 0;
  for (int round = 0; round < 6; ++round) {
    doc = nlohmann::json::parse(doc.dump());
    total += nlohmann::json::from_cbor(nlohmann::json::to_cbor(doc)).size();
  }
  std::printf("%zu\n", total);
}

// A small source file with the usual headers, for a compiler to compile.

#include <map>
#include <string>
#include <vector>

size_t note(std::map<std::string, std::vector<int>> &Index, int Page) {
  Index["word"].push_back(Page);
  return Index.size();
}

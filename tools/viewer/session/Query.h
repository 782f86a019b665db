// The parameters of one question from the page.

#ifndef FOOTFALL_VIEWER_SESSION_QUERY_H
#define FOOTFALL_VIEWER_SESSION_QUERY_H

#include "llvm/ADT/StringRef.h"

#include <map>
#include <vector>

namespace footfall::viewer {

struct Query {
  /// The values of one name keep their order.
  std::multimap<std::string, std::string> Words;

  std::vector<llvm::StringRef> list(const std::string &Name) const {
    std::vector<llvm::StringRef> Values;
    for (auto [It, End] = Words.equal_range(Name); It != End; ++It)
      Values.emplace_back(It->second);
    return Values;
  }

  /// Empty if it was not given.
  llvm::StringRef text(const std::string &Name) const {
    auto It = Words.find(Name);
    return It == Words.end() ? llvm::StringRef() : It->second;
  }

  uint64_t number(const std::string &Name, uint64_t Usual,
                  uint64_t Most) const {
    uint64_t Value;
    return text(Name).getAsInteger(10, Value) ? Usual : std::min(Value, Most);
  }
};

} // namespace footfall::viewer

#endif

// The patterns that include functions in a profile and exclude them from it.

#ifndef FOOTFALL_INSTRUMENT_METADATA_PATTERNS_H
#define FOOTFALL_INSTRUMENT_METADATA_PATTERNS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/GlobPattern.h"

#include <vector>

namespace footfall::metadata {

class Patterns {
public:
  /// The strings must outlive the result.
  static llvm::Expected<Patterns> create(llvm::ArrayRef<std::string> Include,
                                         llvm::ArrayRef<std::string> Exclude);

  /// Whether a function matches an include pattern, if there are any, and no
  /// exclude pattern. Its source name and path are worked out only if needed.
  bool select(llvm::StringRef Symbol, llvm::function_ref<std::string()> Name,
              llvm::function_ref<std::string()> Path) const;

private:
  struct Pattern {
    llvm::GlobPattern Glob;
    bool IsForPaths, Excludes;
  };
  /// The exclusions are last.
  std::vector<Pattern> All;
};

} // namespace footfall::metadata

#endif

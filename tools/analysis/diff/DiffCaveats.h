// Reasons why two profiles may differ although the program's code does not.

#ifndef FOOTFALL_ANALYSIS_DIFF_DIFFCAVEATS_H
#define FOOTFALL_ANALYSIS_DIFF_DIFFCAVEATS_H

#include "analysis/diff/Diff.h"

namespace footfall::analysis {

struct Caveat {
  /// A word for scripts, such as "granularity".
  llvm::StringRef Kind;
  /// It has nothing from the profiles in it, and no full stop at its end.
  std::string Text;
  /// Names, paths or command lines that it is about.
  std::vector<std::string> Examples;
};

/// "OLD" or "NEW".
llvm::StringRef nameOf(Side S);

/// The side whose cycles lack the work of libraries, if just one's do and
/// cycles are compared.
std::optional<Side> findUnpriced(const Diff &D);

std::vector<Caveat> findCaveats(const Diff &D);

} // namespace footfall::analysis

#endif

// Tells the code that a user wrote from what a library or a compiler put
// around it.

#ifndef FOOTFALL_ANALYSIS_TOTALS_USERCODE_H
#define FOOTFALL_ANALYSIS_TOTALS_USERCODE_H

#include "analysis/totals/Figures.h"

namespace footfall::analysis {

class UserCode {
public:
  explicit UserCode(const Profile &P) : P(P), Known(P.Functions.size()) {}

  /// It has probes, and is not the standard library's.
  bool has(Index Function);

  struct Frame {
    Index Function;
    /// Of its call to the next frame.
    profile::Position Site;
  };
  /// Outermost first: the user's functions on a context's stack, and the one
  /// without probes that the last of them led to. Where the user's have all
  /// been inlined, the outermost frame stands for them.
  llvm::SmallVector<Frame> stackOf(Index Context);

  /// The innermost of the user's at or above a context, or else the outermost
  /// of all. \p Site is in the context's own function.
  struct Caller {
    Index Context;
    profile::Position Site;
    Index InlinedSite = None;
  };
  Caller callerOf(Caller Inner);

  /// The name of the function in which the thread with that tree began. Empty
  /// if it recorded nothing.
  std::string startOf(Index Root);

private:
  const Profile &P;
  std::vector<std::optional<bool>> Known;
};

} // namespace footfall::analysis

#endif

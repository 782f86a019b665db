// Turns the page's state into the filters of a command line.

#ifndef FOOTFALL_VIEWER_SESSION_SELECTION_H
#define FOOTFALL_VIEWER_SESSION_SELECTION_H

#include "viewer/session/Opening.h"
#include "viewer/session/Query.h"
#include "viewer/session/Scene.h"

namespace footfall::viewer {

/// "FROM-TO", in nanoseconds.
llvm::Expected<analysis::TimeRange> parseRange(llvm::StringRef Text);

/// Two runs have other ids, so a comparison goes by a thread's name.
Key keyOf(const analysis::ThreadRow &Thread, bool IsCompared);

struct Selection {
  /// One of the command line's filters.
  struct Chip {
    /// For "drop:NUMBER".
    size_t Number;
    llvm::StringRef Flag;
    std::string Pattern;
  };

  /// Those that the page has not taken away.
  std::vector<Chip> Given;
  /// With the page's own.
  analysis::Filters All;
  /// The same, less any that the profiles have had already.
  analysis::Filters ToApply;
};

/// By the parameters "range", "exact" and "filter". A filter is "focus:",
/// "ignore:" or "hide:" and a function's key or any pattern, "thread:" and a
/// key, or "drop:" and the number of a chip. \p Whole has no filters.
llvm::Expected<Selection> select(const Opening &From, const Roster &Functions,
                                 Scene &Whole, const Query &Q);

/// A command that prints the figures of \p Wanted.
std::vector<std::string> spellCommand(const Opening &From,
                                      const analysis::Filters &Wanted,
                                      llvm::StringRef Metric);

} // namespace footfall::viewer

#endif

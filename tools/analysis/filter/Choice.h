// What a set of filters means in one profile: the threads, functions and
// modules that its patterns match.

#ifndef FOOTFALL_ANALYSIS_FILTER_CHOICE_H
#define FOOTFALL_ANALYSIS_FILTER_CHOICE_H

#include "analysis/filter/Filter.h"
#include "analysis/filter/Focus.h"

namespace footfall::analysis {

struct Choice {
  enum Mark : uint8_t {
    Ignored = 1,
    Hidden = 2,
    /// Hidden where its caller is in its own module.
    Collapsed = 4,
    Unlisted = 8,
  };

  /// Whether each is selected.
  std::vector<bool> Sets, Threads;
  /// By function.
  std::vector<uint8_t> Marks;
  /// The set of Filters::Focus is the first.
  Focus InFocus;
};

/// As applyFilters chooses. The old side's is empty if there is none.
llvm::Expected<Sides<Choice>> choose(Profiles From, const Filters &Wanted,
                                     bool AreUnified = true);

/// \p Pattern is an id, or a glob for a name.
bool matchesThread(llvm::StringRef Pattern, llvm::StringRef Name, uint32_t Tid);
llvm::Error noSuchThread(llvm::StringRef Pattern);

} // namespace footfall::analysis

#endif

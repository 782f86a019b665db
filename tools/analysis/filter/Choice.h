// What a set of filters means in one profile: the threads, functions and
// modules that its patterns match.

#ifndef FOOTFALL_ANALYSIS_FILTER_CHOICE_H
#define FOOTFALL_ANALYSIS_FILTER_CHOICE_H

#include "analysis/filter/Filter.h"

namespace footfall::analysis {

struct Choice {
  enum Mark : uint8_t {
    Focused = 1,
    Ignored = 2,
    Hidden = 4,
    /// Hidden where its caller is in its own module.
    Collapsed = 8,
    Unlisted = 16,
  };

  /// Whether each is selected.
  std::vector<bool> Sets, Threads;
  /// By function. Without a focus, all are focused.
  std::vector<uint8_t> Marks;
};

llvm::Expected<Choice> choose(const Profile &P, const Filters &Wanted);

/// \p Pattern is an id, or a glob for a name.
bool matchesThread(llvm::StringRef Pattern, llvm::StringRef Name, uint32_t Tid);
llvm::Error noSuchThread(llvm::StringRef Pattern);

} // namespace footfall::analysis

#endif

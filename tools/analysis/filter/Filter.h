// The one set of filters, for the command line and the viewer alike. They turn
// a profile into a smaller profile, so every view and export follows them
// without knowing of them. Their order does not matter.

#ifndef FOOTFALL_ANALYSIS_FILTER_FILTER_H
#define FOOTFALL_ANALYSIS_FILTER_FILTER_H

#include "analysis/timeline/RangeProfile.h"
#include "analysis/totals/Sides.h"

#include "llvm/Support/Error.h"

namespace footfall::analysis {

/// Within one list, any match will do. Functions are named as for
/// findFunctions, or by a glob.
struct Filters {
  /// Ids, or globs for the names of threads, programs and hosts.
  std::vector<std::string> Threads, Processes, Hosts, Ranks;
  /// Keep only the stacks that have such a function, or only those that do not.
  std::vector<std::string> Focus, Ignore;
  /// Unlike the other lists: a stack must have a function for each of these.
  std::vector<std::string> Narrow;
  /// Charge these functions' own cost to their callers.
  std::vector<std::string> Hide;
  /// Hide the functions of all other modules; of these modules; or those that
  /// only their own module calls.
  std::vector<std::string> Modules, HiddenModules, CollapsedModules;
  /// List only the functions that a Search for this finds.
  std::string Text;
  /// For an output that has no lists: hide the other functions.
  bool TextHides = false;
  /// Take the figures from the timeline's events in this range.
  std::optional<TimeRange> Range;
  /// As for profileOfRange.
  uint64_t MostEvents = UINT64_MAX;

  bool operator==(const Filters &) const = default;
  bool cutsStacks() const;
  bool cutsThreads() const;
  bool isEmpty() const {
    return !cutsStacks() && !cutsThreads() && Text.empty() && !Range;
  }
};

/// One of the lists, as the user spells it.
struct FilterFlag {
  /// Without its dashes.
  llvm::StringLiteral Name;
  std::vector<std::string> Filters::*Patterns;
  llvm::StringLiteral Placeholder, Help;
};
llvm::ArrayRef<FilterFlag> filterFlags();

/// False if applyFilters would only copy the profile.
bool wouldChange(const Profile &P, const Filters &Wanted);

/// Sets, threads, modules, files and functions keep their indices. A pattern
/// that matches nothing on any side is an error that quotes it. With
/// \p AreUnified, a function that it finds on one side is meant on both.
llvm::Expected<Sides<Profile>>
applyFilters(Profiles From, const Filters &Wanted, bool AreUnified = true);
llvm::Expected<Profile> applyFilters(const Profile &P, const Filters &Wanted);

} // namespace footfall::analysis

#endif

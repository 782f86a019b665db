// The one set of filters. They turn a profile into a smaller profile, so every
// view and export follows them without knowing of them.

#ifndef FOOTFALL_ANALYSIS_FILTER_FILTER_H
#define FOOTFALL_ANALYSIS_FILTER_FILTER_H

#include "analysis/totals/Flat.h"

#include "llvm/Support/Error.h"

namespace footfall::analysis {

/// Within one list, any match will do. Functions are named as for
/// findFunctions, or by a glob.
struct Filters {
  /// Ids, or globs for the names of threads, programs and hosts.
  std::vector<std::string> Threads, Processes, Hosts, Ranks;
  /// Keep only the stacks that have such a function, or only those that do not.
  std::vector<std::string> Focus, Ignore;
  /// Charge these functions' own cost to their callers.
  std::vector<std::string> Hide;
  /// Hide the functions of all other modules; of these modules; or those that
  /// only their own module calls.
  std::vector<std::string> Modules, HiddenModules, CollapsedModules;
  /// List only the functions whose names have this in them, in any case.
  std::string Text;
  /// For an output that has no lists: hide the other functions.
  bool TextHides = false;
  /// Make one function of a template's instantiations.
  bool GroupsTemplates = false;
  /// Make a function of each one that was inlined.
  bool SplitsInlined = false;
  /// For one of several profiles, where a pattern may be meant for another.
  bool MayMatchNothing = false;

  bool operator==(const Filters &) const = default;
  bool isEmpty() const {
    return *this ==
           Filters{.TextHides = TextHides, .MayMatchNothing = MayMatchNothing};
  }
};

/// Sets, threads, modules, files and functions keep their indices. A filter
/// that matches nothing is an error that quotes it.
llvm::Expected<Profile> applyFilters(const Profile &P, const Filters &Wanted);

} // namespace footfall::analysis

#endif

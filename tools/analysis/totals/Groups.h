// Figures for each class, source file or module.

#ifndef FOOTFALL_ANALYSIS_TOTALS_GROUPS_H
#define FOOTFALL_ANALYSIS_TOTALS_GROUPS_H

#include "analysis/totals/Flat.h"

namespace footfall::analysis {

/// A class stands for any scope: a namespace or an Ada package too.
enum class GroupBy : uint8_t { Class, File, Module };

/// Its total is what was spent with any member on the stack, counted once.
struct Group : Figures {
  /// Empty for the functions that have no scope, file or module.
  std::string Name;
  /// The listed functions that ran, best first.
  std::vector<Index> Members;
};

/// Best first.
std::vector<Group> buildGroups(const Profile &P, const Flat &Functions,
                               GroupBy Kind, Column By);

} // namespace footfall::analysis

#endif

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

/// A query for the whole group that \p Member is in, such as "class:ns::Box".
std::string groupSelectorOf(const Profile &P, Index Member, GroupBy Kind);

/// Nothing unless \p Query has that form. A file or a module may also be given
/// by the name that its group has.
std::optional<std::vector<Index>> findMembers(const Profile &P,
                                              llvm::StringRef Query);

} // namespace footfall::analysis

#endif

// Chooses how each function's name is shown.

#ifndef FOOTFALL_ANALYSIS_TOTALS_LABELS_H
#define FOOTFALL_ANALYSIS_TOTALS_LABELS_H

#include "analysis/totals/Flat.h"

namespace footfall::analysis {

struct NameStyle {
  /// Where that leaves a name that no other function has.
  bool HidesParameters = true, AbbreviatesTemplates = true;
  bool IsMangled = false;
};

/// One for each function.
std::vector<std::string> chooseLabels(const Profile &P, NameStyle Style);

/// The functions that the usual style shows as \p Label, for much less work.
std::vector<Index> findLabelled(const Profile &P, llvm::StringRef Label);

/// Sets each function's Label.
void applyLabels(Profile &P, NameStyle Style);

} // namespace footfall::analysis

#endif

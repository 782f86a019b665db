// Metrics that do not add up across sets.

#ifndef FOOTFALL_ANALYSIS_TOTALS_LEVELS_H
#define FOOTFALL_ANALYSIS_TOTALS_LEVELS_H

#include "analysis/totals/Figures.h"

namespace footfall::analysis {

bool hasLevelsToSettle(const Profile &P);

/// Leaves each level only in the set that has the most of it, and each final
/// amount only in its process's last set.
void settleLevels(Profile &P);

} // namespace footfall::analysis

#endif

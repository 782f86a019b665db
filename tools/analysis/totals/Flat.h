// Figures for each function, and for the whole profile.

#ifndef FOOTFALL_ANALYSIS_TOTALS_FLAT_H
#define FOOTFALL_ANALYSIS_TOTALS_FLAT_H

#include "analysis/totals/Figures.h"

namespace footfall::analysis {

struct FlatRow : Figures {
  /// It has a context. The rest of the program never ran.
  bool Ran = false;
  bool IsRecursive = false;
};

struct Flat {
  /// One for each of the profile's functions.
  std::vector<FlatRow> Rows;
  Values Total;
  uint64_t OutsideNs = 0, ExcludedNs = 0, ProbeNs = 0, BookkeepingNs = 0;

  Figures whole() const { return {Total, Total}; }
  /// The listed functions that ran, best first.
  std::vector<Index> sorted(const Profile &P, Column By) const;
};

Flat flatten(const Profile &P);

} // namespace footfall::analysis

#endif

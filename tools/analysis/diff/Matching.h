// Says which modules, files and functions of two profiles are the same ones,
// though they were rebuilt, renamed or moved in between.

#ifndef FOOTFALL_ANALYSIS_DIFF_MATCHING_H
#define FOOTFALL_ANALYSIS_DIFF_MATCHING_H

#include "analysis/totals/Figures.h"
#include "analysis/totals/Sides.h"

namespace footfall::analysis {

/// Numbers the things of two profiles in one series, so that the same thing has
/// the same id in both. Several things of one profile can share an id.
struct CommonIds {
  /// By the index in the profile.
  Sides<std::vector<Index>> Ids;
  /// By id: the index that stands for it, or None if that side lacks it.
  std::vector<Sides<Index>> Members;

  Index idOf(Side S, Index Thing) const {
    return Thing == None ? None : Ids[S][Thing];
  }
  size_t size() const { return Members.size(); }
};

struct Matching {
  /// The copies and pieces that a compiler made of a function share its id.
  CommonIds Files, Functions;
  /// By the index in the profile: it is only a part, such as "f.part.0".
  Sides<std::vector<bool>> IsPiece;
};

Matching matchProfiles(Sides<const Profile *> Given);

} // namespace footfall::analysis

#endif

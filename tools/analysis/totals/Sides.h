// One thing for each of two profiles. What works on one profile or on two takes
// a single one as the new side, with a null old one.

#ifndef FOOTFALL_ANALYSIS_TOTALS_SIDES_H
#define FOOTFALL_ANALYSIS_TOTALS_SIDES_H

#include "profile/Profile.h"

namespace footfall::analysis {

enum class Side : uint8_t { Old, New };
constexpr Side BothSides[] = {Side::Old, Side::New};

constexpr Side otherSide(Side S) {
  return S == Side::Old ? Side::New : Side::Old;
}

template <typename T> struct Sides {
  T Old{}, New{};
  T &operator[](Side S) { return S == Side::Old ? Old : New; }
  const T &operator[](Side S) const { return S == Side::Old ? Old : New; }
  bool operator==(const Sides &) const = default;
};

/// Two have been through unify, so they share their functions' indices.
using Profiles = Sides<const profile::Profile *>;

inline llvm::ArrayRef<Side> sidesOf(Profiles Given) {
  return llvm::ArrayRef(BothSides).drop_front(!Given.Old);
}

} // namespace footfall::analysis

#endif

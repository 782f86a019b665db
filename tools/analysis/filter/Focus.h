// Tells whether a stack has a function from each of several sets.

#ifndef FOOTFALL_ANALYSIS_FILTER_FOCUS_H
#define FOOTFALL_ANALYSIS_FILTER_FOCUS_H

#include "analysis/totals/Figures.h"

namespace footfall::analysis {

/// With no sets, every stack is in focus.
class Focus {
public:
  /// A bit for each set that a stack has a function of.
  using Seen = uint64_t;
  static constexpr size_t MostSets = 64;

  /// Puts a function into a set, which from then on a stack needs one of.
  void add(size_t Set, Index Function) {
    require(Set);
    SetsOf.resize(std::max<size_t>(SetsOf.size(), Function + 1));
    SetsOf[Function] |= Seen{1} << Set;
  }
  void require(size_t Set) { All |= Seen{1} << Set; }

  /// \p Function may be None.
  Seen after(Seen Callers, Index Function) const {
    return Function < SetsOf.size() ? Callers | SetsOf[Function] : Callers;
  }
  bool holds(Seen Stack) const { return Stack == All; }

private:
  std::vector<Seen> SetsOf;
  Seen All = 0;
};

} // namespace footfall::analysis

#endif

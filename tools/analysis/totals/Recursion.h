// Tells recursion from first calls, so that a cost is counted once.

#ifndef FOOTFALL_ANALYSIS_TOTALS_RECURSION_H
#define FOOTFALL_ANALYSIS_TOTALS_RECURSION_H

#include "analysis/totals/Flat.h"

namespace footfall::analysis {

/// Finds the contexts that have none of their own kind above them. A kind is a
/// function, or any set of functions.
class Outermost {
public:
  explicit Outermost(size_t NumKinds) : Ends(NumKinds) {}

  /// Whether \p C, which has the index \p At, is one. The contexts of each kind
  /// have to come in preorder.
  bool visit(Index Kind, Index At, const profile::Context &C) {
    if (At < Ends[Kind])
      return false;
    Ends[Kind] = C.End;
    return true;
  }
  /// Lets the kind's next context be an earlier one.
  void restart(Index Kind) { Ends[Kind] = 0; }

private:
  /// By kind: the end of its latest outermost context.
  std::vector<Index> Ends;
};

/// Whether the call was folded back into a context on its own path.
inline bool leadsBack(const Profile &P, const profile::Call &C) {
  return C.To <= C.From && C.From < P.Contexts[C.To].End;
}

} // namespace footfall::analysis

#endif

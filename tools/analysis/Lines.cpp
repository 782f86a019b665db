// Adds up inlined copies, template instances and builds.

#include "analysis/Lines.h"

namespace footfall::analysis {

LineMap sumLines(const Profile &P,
                 llvm::function_ref<bool(const profile::Line &)> Wanted) {
  LineMap Result;
  for (const profile::Line &L : P.Lines) {
    if (!Wanted(L))
      continue;
    LineFigures &Sum = Result[L.Where];
    if (L.Count)
      Sum.IsPartial = L.IsPartial && (Sum.IsPartial || !Sum.Count);
    Sum.Count += L.Count;
    Sum.Cycles += L.Cycles;
  }
  return Result;
}

} // namespace footfall::analysis

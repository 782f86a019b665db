// Adds up inlined copies, template instances and builds.

#include "analysis/Lines.h"

using namespace llvm;

namespace footfall::analysis {

std::vector<profile::Line> listLines(const Profile &P, LineScope Scope) {
  std::vector<profile::Line> Result;
  for (const profile::Line &L : P.Lines)
    if ((Scope.File == None || L.Where.File == Scope.File) &&
        (Scope.Functions.empty() || is_contained(Scope.Functions, L.Function)))
      Result.push_back(L);
  return Result;
}

LineMap sumLines(ArrayRef<profile::Line> Lines) {
  LineMap Result;
  for (const profile::Line &L : Lines) {
    LineFigures &Sum = Result[L.Where];
    if (L.Count)
      Sum.IsPartial = L.IsPartial && (Sum.IsPartial || !Sum.Count);
    Sum.Count += L.Count;
    Sum.Cycles += L.Cycles;
    Sum.TimeNs += L.TimeNs;
  }
  return Result;
}

} // namespace footfall::analysis

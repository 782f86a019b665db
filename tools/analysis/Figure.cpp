// Names the figures, and reads their presence off the profile.

#include "analysis/Figure.h"

using namespace llvm;

namespace footfall::analysis {

StringRef nameOf(Figure F) {
  constexpr StringLiteral Names[] = {"time",   "running", "waiting",
                                     "cycles", "samples", "calls"};
  return Names[static_cast<size_t>(F)];
}

std::optional<Figure> parseFigure(StringRef Name) {
  for (Figure F : AllFigures)
    if (nameOf(F) == Name)
      return F;
  return std::nullopt;
}

bool hasFigure(const Profile &P, Figure F) {
  switch (F) {
  case Figure::Time:
    return P.HasTime;
  case Figure::Running:
  case Figure::Waiting:
    return P.HasTime && P.HasWaiting;
  case Figure::Cycles:
    return P.HasCycles;
  case Figure::Samples:
    // Footfall's own samples are of time, and missing along with it.
    return P.HasSamples && (P.HasTime || !P.HasWaiting);
  case Figure::Calls:
    break;
  }
  return P.HasCalls;
}

Figure mainFigure(const Profile &P) {
  for (Figure F : {Figure::Time, Figure::Cycles, Figure::Samples})
    if (hasFigure(P, F))
      return F;
  return Figure::Calls;
}

} // namespace footfall::analysis

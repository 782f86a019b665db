// Names the figures, and reads their presence off the profile.

#include "analysis/totals/Figure.h"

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

std::vector<std::string> figureNames(const Profile *P) {
  std::vector<std::string> Names;
  for (Figure F : AllFigures)
    if (!P || hasFigure(*P, F))
      Names.push_back(nameOf(F).str());
  return Names;
}

Figure mainFigure(const Profile &P) {
  for (Figure F : {Figure::Time, Figure::Cycles, Figure::Samples})
    if (hasFigure(P, F))
      return F;
  return Figure::Calls;
}

Order resolveOrder(const Profile &P, Order By) {
  if (By != Order::Self && By != Order::Total)
    return By;
  bool IsSelf = By == Order::Self;
  switch (mainFigure(P)) {
  case Figure::Cycles:
    return IsSelf ? Order::Cycles : Order::TotalCycles;
  case Figure::Samples:
    return IsSelf ? Order::Samples : Order::TotalSamples;
  case Figure::Calls:
    return Order::Calls;
  default:
    return By;
  }
}

Figure figureOf(Order By) {
  switch (By) {
  case Order::Calls:
    return Figure::Calls;
  case Order::Cycles:
  case Order::TotalCycles:
    return Figure::Cycles;
  case Order::Waiting:
  case Order::TotalWaiting:
    return Figure::Waiting;
  case Order::Running:
  case Order::TotalRunning:
    return Figure::Running;
  case Order::Samples:
  case Order::TotalSamples:
    return Figure::Samples;
  default:
    return Figure::Time;
  }
}

} // namespace footfall::analysis

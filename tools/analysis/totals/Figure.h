// The quantities that a view can be asked for, and which of them a profile has.

#ifndef FOOTFALL_ANALYSIS_TOTALS_FIGURE_H
#define FOOTFALL_ANALYSIS_TOTALS_FIGURE_H

#include "analysis/totals/Flat.h"

namespace footfall::analysis {

enum class Figure : uint8_t { Time, Running, Waiting, Cycles, Samples, Calls };

constexpr Figure AllFigures[] = {Figure::Time,    Figure::Running,
                                 Figure::Waiting, Figure::Cycles,
                                 Figure::Samples, Figure::Calls};

/// "time", "running" and so on.
llvm::StringRef nameOf(Figure F);
std::optional<Figure> parseFigure(llvm::StringRef Name);

inline bool isTime(Figure F) { return F <= Figure::Waiting; }

bool hasFigure(const Profile &P, Figure F);
/// The names of those that \p P has, or of all.
std::vector<std::string> figureNames(const Profile *P = nullptr);

/// For a message about a profile that has no cycles or lines.
constexpr llvm::StringLiteral HowToCountCycles =
    "build with --footfall-granularity=block, or use 'footfall run "
    "--granularity block'";

/// Time if the profile has it, or else the best stand-in.
Figure mainFigure(const Profile &P);

/// What \p By comes to in this profile: self and total are of its main figure.
Order resolveOrder(const Profile &P, Order By);
Figure figureOf(Order By);

/// Calls are no part of a Cost, so they are given beside it.
inline uint64_t valueOf(Figure F, const Cost &C, uint64_t Calls) {
  switch (F) {
  case Figure::Time:
    return C.timeNs();
  case Figure::Running:
    return C.RunningNs;
  case Figure::Waiting:
    return C.WaitingNs;
  case Figure::Cycles:
    return C.cycles();
  case Figure::Samples:
    return C.Samples;
  case Figure::Calls:
    break;
  }
  return Calls;
}

} // namespace footfall::analysis

#endif

// A column that would be empty on every line is left out.

#include "report/format/Margins.h"
#include "report/format/Columns.h"
#include "report/format/Units.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace footfall::report {
namespace {

using analysis::Figure;
using analysis::LineCost;
using analysis::Listing;
using profile::Position;
using profile::Way;

std::string describeBranch(const Profile &P, Position From, ArrayRef<Way> All) {
  constexpr size_t MostWays = 3;
  // Ways to one line are one way to a reader, unless that leaves no choice.
  std::map<Position, uint64_t> ByLine;
  uint64_t Passes = 0;
  for (const Way &W : All) {
    ByLine[W.To] += W.Count;
    Passes += W.Count;
  }
  if (!Passes)
    return {};
  std::vector<Way> Ways;
  Ways.reserve(ByLine.size());
  for (auto [To, Count] : ByLine)
    Ways.push_back({To, Count});
  bool HasChoice = Ways.size() > 1;
  if (!HasChoice)
    Ways = All;
  sort(Ways, [](const Way &A, const Way &B) {
    return std::tie(B.Count, A.To) < std::tie(A.Count, B.To);
  });

  std::vector<std::string> Parts;
  for (const Way &W : ArrayRef(Ways).take_front(MostWays)) {
    double Share =
        100 * static_cast<double>(W.Count) / static_cast<double>(Passes);
    // Never and always are worth telling from rarely and nearly always.
    std::string Part = W.Count && Share < 1 ? "<1%"
                       : W.Count != Passes && Share > 99
                           ? ">99%"
                           : formatv("{0:F0}%", Share).str();
    if (HasChoice && W.To.File != None)
      Part += W.To == From             ? " on"
              : W.To.File == From.File ? " to " + utostr(W.To.Line)
                                       : " to " + describePosition(P, W.To);
    Parts.push_back(Part);
  }
  if (Ways.size() > MostWays)
    Parts.push_back(formatCount(Ways.size() - MostWays, "more way"));
  return "[" + join(Parts, ", ") + "]";
}

std::string describeFlow(const Profile &P, Position Where,
                         const LineCost &Line) {
  constexpr size_t MostBranches = 2;
  // A loop's own tests say nothing that its trips do not.
  if (Line.LoopEntries) {
    double Mean = static_cast<double>(Line.LoopTrips) /
                  static_cast<double>(Line.LoopEntries);
    return formatv("[{0} of {1}]", formatCount(Line.LoopEntries, "loop"),
                   Line.LoopTrips % Line.LoopEntries && Mean < 100
                       ? formatv("{0:F1} trips", Mean).str()
                       : formatCount(std::llround(Mean), "trip"));
  }
  std::vector<std::string> Parts;
  for (const std::vector<Way> &Ways : Line.Branches)
    if (std::string Part = describeBranch(P, Where, Ways); !Part.empty())
      Parts.push_back(std::move(Part));
  if (size_t Count = Parts.size(); Count > MostBranches) {
    Parts.resize(MostBranches);
    Parts.push_back("[" + utostr(Count - MostBranches) + " more]");
  }
  return join(Parts, " ");
}

Margins ofCode(const Profile &P, const Flat &Figures, const Listing &Lines) {
  // Only imported lines have time, or samples in place of cycles.
  Figure Kind = P.HasCycles ? Figure::Cycles : analysis::mainFigure(P);
  uint64_t Whole = analysis::valueOf(Kind, Figures.Total, 0);
  bool ShowsTime = P.HasTime && Kind != Figure::Time &&
                   any_of(Lines.Lines, [](const auto &Each) {
                     return Each.second.InCalls.timeNs();
                   });
  Margins Result{{analysis::nameOf(Kind).str(), "share", "total"}};
  if (P.HasLineCounts)
    Result.Titles.insert(Result.Titles.begin(), "count ");
  if (ShowsTime)
    Result.Titles.emplace_back("in calls");

  for (const auto &[Number, Line] : Lines.Lines) {
    uint64_t Self = Kind == Figure::Time ? Line.TimeNs : Line.Cycles;
    uint64_t Total =
        Self + Line.InlinedCycles + analysis::valueOf(Kind, Line.InCalls, 0);
    Margin &M = Result.Lines[Number];
    if (P.HasLineCounts && !Line.Count && !Total) {
      M = {{"##### "}, Ink::Faint};
      continue;
    }
    if (P.HasLineCounts)
      M.Figures.push_back(formatCount(Line.Count) +
                          (Line.IsPartial ? "*" : " "));
    M.Figures.insert(M.Figures.end(),
                     {formatFigure(Kind, Self), formatShare(Self, Whole),
                      formatFigure(Kind, Total)});
    if (ShowsTime)
      M.Figures.push_back(Line.Callees.empty() ? ""
                                               : formatCost(P, Line.InCalls));
    M.Colour = heatOf(Self, Whole);
    M.Note = describeFlow(P, {Lines.File, Number}, Line);
  }
  return Result;
}

Margins ofCalls(const Profile &P, const Flat &Figures, const Listing &Lines) {
  Margins Result{
      {"calls", analysis::nameOf(analysis::mainFigure(P)).str(), "share"}};
  uint64_t Whole = mainValue(P, Figures.Total);
  for (const auto &[Number, Line] : Lines.Lines) {
    analysis::Figures Sum;
    for (Index F : Line.Starts) {
      Sum.Calls += Figures.Rows[F].Calls;
      Sum.Total += Figures.Rows[F].Total;
    }
    if (Line.Starts.empty())
      Sum = {Line.Calls, {}, Line.InCalls};
    uint64_t Value = mainValue(P, Sum.Total);
    Result.Lines[Number] = {{P.HasCalls ? formatCount(Sum.Calls) : "-",
                             formatCost(P, Sum.Total),
                             formatShare(Value, Whole)},
                            heatOf(Value, Whole)};
  }
  return Result;
}

} // namespace

Margins makeMargins(const Profile &P, const Flat &Figures,
                    const Listing &Lines) {
  return Lines.hasCode() ? ofCode(P, Figures, Lines)
                         : ofCalls(P, Figures, Lines);
}

} // namespace footfall::report

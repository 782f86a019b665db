// A column that would be empty on every line is left out.

#include "report/format/Margins.h"
#include "report/format/Units.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace footfall::report {
namespace {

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

std::string formatKnown(const Profile &P, MetricId Of, Figure F) {
  return markIfEstimate(F, formatFigure(P, Of, F.known().value_or(0)));
}

std::string formatOwn(const Profile &P, MetricId Of,
                      const analysis::LineFigures &Line) {
  Figure Own = Line.self(P, Of);
  return Of == P.mainMetric() && Of == metric::Time && P.hasProbes()
             ? formatCost(P, Own, Line.samples(P))
             : formatKnown(P, Of, Own);
}

} // namespace

MetricId leadingMetric(const Profile &P, ArrayRef<Listing> Listings) {
  analysis::LineFigures All;
  for (const Listing &L : Listings)
    for (const LineCost &Line : make_second_range(L.Lines))
      All.Self += Line.Self;
  bool HasTime = P.Metrics[metric::Time].HasLines && P.hasProbes() &&
                 All.samples(P) >= FewSamples;
  return !P.Chosen && !HasTime && P.has(metric::Cycles) &&
                 any_of(Listings, std::mem_fn(&Listing::hasCode))
             ? metric::Cycles
             : P.mainMetric();
}

Margins makeMargins(const Profile &P, const Flat &Figures, const Listing &Lines,
                    MetricId Leading) {
  auto AnyLine = [&](auto Holds) {
    return any_of(make_second_range(Lines.Lines), Holds);
  };
  MetricId Main = P.mainMetric(), Of = Lines.hasCode() ? Leading : Main;
  bool HasCounts = AnyLine([](auto &L) { return L.Count.has_value(); });
  bool HasOwn = AnyLine([&](auto &L) { return L.self(P, Of).isKnown(); });
  bool IsTimed = HasOwn && P.hasProbes() && P.Metrics[Of].isTime();
  bool HasCalls = !HasCounts && (!HasOwn || IsTimed) && Of != metric::Calls;
  bool HasTotals =
      HasOwn && AnyLine([&](auto &L) { return L.total(P, Of).isKnown(); });
  bool HasEach = IsTimed && Of == metric::Time &&
                 AnyLine([&](auto &L) { return L.eachNs(P).has_value(); });
  bool ShowsCycles = IsTimed && HasCounts && !P.Chosen;
  bool ShowsMain =
      Of != Main && AnyLine([&](auto &L) { return L.InCalls[Main]; });

  Margins Result{
      .HasCounts = HasCounts, .HasTotals = HasTotals, .HasEach = HasEach};
  for (auto [Applies, Title] : {std::pair<bool, StringRef>{HasCounts, "count "},
                                {HasCalls, "calls"},
                                {true, P.Metrics[Of].Name},
                                {true, "share"},
                                {HasTotals, "total"},
                                {HasEach, "each"},
                                {ShowsCycles, "cycles"},
                                {ShowsMain, "in calls"}})
    if (Applies)
      Result.Titles.push_back(Title.str());

  for (const auto &[Number, Line] : Lines.Lines) {
    Figure Total = Line.total(P, Of), First = HasOwn ? Line.self(P, Of) : Total;
    Margin &M = Result.Lines[Number];
    if (Line.Count == 0U && !Total.Value && !Line.Inlined.any()) {
      M = {{"##### "}, Ink::Faint};
      continue;
    }
    if (HasCounts)
      M.Figures.push_back(!Line.Count ? ""
                                      : (P.HasEstimatedSelves ? "~" : "") +
                                            formatCount(*Line.Count) +
                                            (Line.IsPartial ? "*" : " "));
    if (Figure Calls = Line.total(P, metric::Calls); HasCalls)
      M.Figures.push_back(Calls.isKnown()
                              ? markIfEstimate(Calls, formatCount(Calls.Value))
                              : "-");
    uint64_t Value = First.known().value_or(0);
    M.Figures.push_back(
        HasOwn ? formatOwn(P, Of, Line)
               : formatCost(P, First, Line.sampled()[metric::Samples]));
    M.Figures.push_back(formatShare(Value, Figures.Total[Of]));
    if (HasTotals)
      M.Figures.push_back(formatKnown(P, Of, Total));
    if (std::optional<double> Each = Line.eachNs(P); HasEach)
      M.Figures.push_back(Each ? formatEachTime(*Each) : "-");
    if (ShowsCycles)
      M.Figures.push_back(formatOwn(P, metric::Cycles, Line));
    if (ShowsMain)
      M.Figures.push_back(Line.Callees.empty()
                              ? ""
                              : formatCost(P, Line.inCalls(P, Main),
                                           Line.InCalls[metric::Samples]));
    M.Colour = heatOf(Value, Figures.Total[Of]);
    M.Note = describeFlow(P, {Lines.File, Number}, Line);
  }
  return Result;
}

} // namespace footfall::report

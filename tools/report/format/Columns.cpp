// A figure that the profile lacks has no column, and an estimate has a "~".

#include "report/format/Columns.h"
#include "analysis/threads/Waiting.h"
#include "report/format/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace footfall::report {

ArrayRef<Sorting> sortings() {
  using enum Extent;
  static constexpr Sorting All[] = {{"self", Self},
                                    {"total", Total},
                                    {"calls", Self, metric::Calls},
                                    {"mean", Mean},
                                    {"running", Self, metric::Running},
                                    {"total-running", Total, metric::Running},
                                    {"waiting", Self, metric::Waiting},
                                    {"total-waiting", Total, metric::Waiting},
                                    {"cycles", Self, metric::Cycles},
                                    {"total-cycles", Total, metric::Cycles},
                                    {"samples", Self, metric::Samples},
                                    {"total-samples", Total, metric::Samples}};
  return All;
}

std::string nameOf(const Profile &P, Column By) {
  if (By.Over == Extent::Mean)
    return "mean";
  if (By.Of == metric::Time)
    return By.Over == Extent::Self ? "self" : "total";
  return (By.Over == Extent::Self ? "" : "total-") + P.Metrics[By.Of].Name;
}

Columns::Columns(const Profile &P, const Flat &Totals, Column By, Lead First)
    : P(P), Totals(Totals), Main(P.mainMetric()) {
  auto Add = [&](bool Applies, Entry New) {
    auto IsSame = [&](const Entry &E) {
      return E.Shows == New.Shows && E.IsShare == New.IsShare;
    };
    New.IsSpare = New.IsShare || (New.IsSpare && New.Shows != By);
    if (Applies && P.has(New.Shows.Of) && none_of(Shown, IsSame) &&
        (P.HasTotals || New.Shows.Over == Extent::Self))
      Shown.push_back(std::move(New));
  };
  bool IsSelfFirst = First == Lead::Self || !P.HasTotals;
  Extent Leading = IsSelfFirst ? Extent::Self : Extent::Total;
  // Time goes without saying, and so does a profile's only cost.
  std::string Suffix =
      P.Chosen && Main != metric::Time ? " " + P.Metrics[Main].Name : "";
  Entry Total{"total" + Suffix, {Main, Extent::Total}};
  Add(true, {IsSelfFirst ? "self%" : "total%", {Main, Leading}, true});
  Add(!IsSelfFirst, Total);
  Add(Main != metric::Calls, {"self" + Suffix, {Main}});
  Add(IsSelfFirst && Main == metric::Time &&
          Totals.Total[metric::Waiting] > Totals.Total[metric::Time] / 20,
      {"waiting", {metric::Waiting}, false, true});
  bool IsOfWork = analysis::leadsWithWork(P);
  if (std::optional<MetricId> Of = P.Metrics.findOfWaits(profile::LockWait))
    Add(IsSelfFirst && IsOfWork && !analysis::isMinorWait(P, *Of),
        {profile::LockWait, {*Of}, false, true});
  for (MetricId Of : analysis::notableMetrics(P))
    Add(IsSelfFirst && P.Metrics[Of].IsRoutine && P.Metrics[Of].isTime() &&
            (Main == metric::Time || Main == metric::Running || IsOfWork),
        {P.Metrics[Of].Name, {Of}, false, true});
  Add(Main != metric::Calls, Total);
  Add(true, {"calls", {metric::Calls}});
  bool HasCycles = !P.Metrics[metric::Cycles].IsStandIn;
  Add(HasCycles && IsSelfFirst, {"cycles", {metric::Cycles}});
  Add(HasCycles, {IsSelfFirst ? "total cycles" : "cycles",
                  {metric::Cycles, Extent::Total},
                  false,
                  IsSelfFirst});
  constexpr size_t FewOthers = 3;
  std::vector<MetricId> Others = P.Metrics.others();
  erase_if(Others, [&](MetricId Of) {
    return P.Metrics[Of].IsRoutine || P.Metrics[Of].IsOfHeap;
  });
  if (Others.size() <= FewOthers && P.hasProbes())
    for (MetricId Of : Others) {
      std::string Title = P.Metrics[Of].Name;
      // A program may call its metric "total".
      if (is_contained(map_range(Shown, std::mem_fn(&Entry::Title)), Title))
        Title.insert(0, IsSelfFirst ? "self " : "total ");
      Add(true, {Title, {Of, Leading}, false, true});
    }
  std::string Title =
      By == Column{metric::Cycles} ? "self cycles" : nameOf(P, By);
  if (StringRef(Title).starts_with("total-"))
    Title[Title.find('-')] = ' ';
  Add(true, {Title, By});
}

Table Columns::makeTable(StringRef NameTitle) const {
  std::vector<std::string> Titles;
  Titles.reserve(Shown.size());
  for (const Entry &E : Shown)
    Titles.push_back(E.Title);
  Table List(Titles, NameTitle.str());
  for (size_t I = Shown.size(); I--;)
    if (Shown[I].IsSpare)
      List.offerColumn(I);
  return List;
}

std::string Columns::format(const Entry &E, const analysis::Figures &Own,
                            analysis::Owner Whose) const {
  auto [Of, Over] = E.Shows;
  Figure F = figureOf(P, Own, E.Shows, Whose);
  if (!F.isKnown())
    return "-";
  if (E.IsShare)
    return formatShare(F.Value, Totals.Total[Main]);
  // A count may be well under one for each call.
  constexpr uint64_t Few = 100;
  bool IsFraction = Over == Extent::Mean && !P.Metrics[Of].isTime() &&
                    Own.Total[Of] && F.Value < Few;
  // No samples are not no time, but no count is a count of zero.
  if (!F.Value && !IsFraction)
    return Of == metric::Calls || (P.Metrics[Of].IsExact && Of != Main &&
                                   Whose.Part != analysis::Owner::Arc)
               ? "0"
               : "-";
  if (Of == Main && Over != Extent::Mean)
    return formatCost(P, F, samplesBehind(P, Own, Over, Whose));
  std::string Text = IsFraction ? formatEachCall(P.Metrics[Of], Own.mean(Of))
                                : formatFigure(P, Of, F.Value);
  return markIfEstimate(F, Text);
}

void Columns::fill(Table::Row &Row, const analysis::Figures &Own,
                   analysis::Owner Whose) const {
  for (const Entry &E : Shown)
    Row.Figures.push_back(format(E, Own, Whose));
  Row.Colour = heatOf(Own.Self[Main], Totals.Total[Main]);
}

void Columns::fillArc(Table::Row &Row, const analysis::Arc &A,
                      uint64_t OutOf) const {
  for (const Entry &E : Shown)
    if (E.IsShare ||
        (E.Shows.Over == Extent::Self) != (E.Shows.Of == metric::Calls))
      Row.Figures.emplace_back();
    else if (E.Shows.Of != metric::Calls)
      Row.Figures.push_back(format(E, A.figures(), A.owner()));
    else if (!A.calls() || !analysis::hasCallsTo(P, A.Callee))
      Row.Figures.emplace_back("-");
    else
      Row.Figures.push_back(
          markIfEstimate(figureOf(P, A.figures(), E.Shows, A.owner()),
                         formatCount(A.calls())) +
          (OutOf ? "/" + formatCount(OutOf) : ""));
}

void Columns::sayNotShown(const Page &To, size_t Count, StringRef Noun,
                          const Values &Sum, StringRef Advice) const {
  if (Count)
    To.paragraph(formatv("{0} with {1} not shown; use {2}.",
                         formatCount(Count, ("more " + Noun).str()),
                         describeShare(P, Sum[Main], Totals.Total[Main]),
                         Advice),
                 Ink::Faint);
}

void Columns::sayNotShown(const Page &To, ArrayRef<Index> Functions,
                          StringRef Advice) const {
  Values Sum;
  for (Index F : Functions)
    Sum += Totals.Rows[F].Self;
  sayNotShown(To, Functions.size(), "function", Sum, Advice);
}

} // namespace footfall::report

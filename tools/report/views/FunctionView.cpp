// One function: its figures, then its callers and callees by call site.

#include "analysis/graph/ArcsAround.h"
#include "analysis/totals/Lookup.h"
#include "names/ShortNames.h"
#include "report/format/Columns.h"
#include "report/format/Units.h"
#include "report/views/TimelineViews.h"
#include "report/views/Views.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using footfall::analysis::Arc;

namespace footfall::report {
namespace {

std::string describeCost(const Profile &P, const profile::Cost &C,
                         const profile::Cost &Whole, bool IsEstimate) {
  analysis::Figure Main = analysis::mainFigure(P);
  uint64_t Value = mainValue(P, C);
  if (!Value)
    return P.HasSamples ? "no samples" : "none";
  std::string Text = (IsEstimate ? "about " : "") + formatFigure(Main, Value);
  if (!P.HasTime)
    Text += " " + analysis::nameOf(Main).str();
  Text += ", " + formatShare(Value, mainValue(P, Whole)) + " of the profile";
  if (P.HasTime && P.HasWaiting)
    Text += formatv(" ({0} running, {1} waiting)", formatTime(C.RunningNs),
                    formatTime(C.WaitingNs));
  if (P.HasTime && P.HasSamples)
    Text += ", from " + formatCount(C.Samples, "sample");
  return Text;
}

void printHeading(const Page &To, const Profile &P, const Flat &Figures,
                  Index Function, bool HasDurations) {
  const profile::Function &F = P.Functions[Function];
  const analysis::FlatRow &Row = Figures.Rows[Function];
  constexpr size_t MostLines = 3;
  To.paragraph(
      analysis::fitName(F.Name, SaturatingMultiply(To.Width, MostLines)),
      Ink::Bold);
  std::vector<std::string> Facts;
  if (F.Start.File != None)
    Facts.push_back(P.Files[F.Start.File].Name + ":" + utostr(F.Start.Line));
  if (F.Module != None)
    Facts.push_back("in " + P.Modules[F.Module].Name);
  if (F.IsInlined)
    Facts.emplace_back("inlined");
  if (!F.IsInstrumented && hasProbes(P))
    Facts.emplace_back("no probes, so it is measured at its call sites");
  if (Row.IsRecursive)
    Facts.emplace_back("recursive");
  if (!Row.Ran)
    Facts.emplace_back("never ran");
  To.paragraph(join(Facts, ", "));
  printOmission(To, P, Figures);
  printLosses(To, P);
  To.line();

  if (P.HasCalls && F.HasCalls)
    To.line("calls   " + formatCount(Row.Calls));
  if (analysis::mainFigure(P) != analysis::Figure::Calls) {
    To.paragraph("self    " +
                 describeCost(P, Row.Self, Figures.Total, F.IsInlined));
    if (P.HasTotals)
      To.paragraph("total   " +
                   describeCost(P, Row.Total, Figures.Total,
                                F.IsInlined || P.HasEstimatedTotals));
  }
  if (P.HasTotals && Row.Calls && Row.Total.timeNs() && !HasDurations)
    To.line("mean    " + formatTime(Row.Total.timeNs() / Row.Calls) +
            " a call");
  if (F.HasCycles)
    To.line(formatv("cycles  {0} self, {1} total",
                    formatCount(Row.Self.cycles()),
                    formatCount(Row.Total.cycles())));
  To.paragraph(describeActivity(P, Function, Row), Ink::Warm);
}

/// \p Other is the end of each arc to show.
Table tabulate(const Profile &P, std::vector<Arc> Arcs, Index Arc::*Other,
               StringRef Title, const profile::Cost &Whole) {
  auto Rank = [](const Arc &A) {
    return std::tuple(A.Total.timeNs(), A.Total.cycles(), A.Total.Samples,
                      A.Calls);
  };
  sort(Arcs, [&](const Arc &A, const Arc &B) {
    return std::tuple(Rank(B), A.Site) < std::tuple(Rank(A), B.Site);
  });
  std::vector<std::string> Titles{
      "share", analysis::nameOf(analysis::mainFigure(P)).str(), "calls"};
  if (P.HasCycles && P.HasTime)
    Titles.emplace_back("cycles");
  Table List(Titles, Title.str());
  for (const Arc &A : Arcs) {
    Table::Row Row =
        A.*Other == None
            ? Table::Row{{}, "[start of a thread, fiber or signal]"}
            : rowFor(P, A.*Other, A.ReentersCallee);
    uint64_t Value = mainValue(P, A.Total);
    Row.Figures = {formatShare(Value, mainValue(P, Whole)),
                   formatCost(P, A.Total),
                   hasCallsTo(P, A.Callee) ? formatCount(A.Calls) : "-",
                   formatFigure(analysis::Figure::Cycles, A.Total.cycles())};
    if (Value && P.HasEstimatedTotals)
      Row.Figures[1] = markEstimate(Row.Figures[1]);
    // The site tells rows apart, so it is never left out.
    Row.Place.clear();
    if (A.Site.File != None)
      Row.Note +=
          (Row.Note.empty() ? "at " : " at ") + describePosition(P, A.Site);
    Row.Colour = heatOf(Value, mainValue(P, Whole));
    List.add(std::move(Row));
  }
  return List;
}

} // namespace

Error printFunction(const Page &To, const Profile &P, StringRef Query,
                    const analysis::Durations *Lengths) {
  Flat Figures = analysis::flatten(P);
  Expected<Index> Function = analysis::findOneFunction(P, Figures, Query);
  if (!Function)
    return Function.takeError();
  printHeading(To, P, Figures, *Function,
               Lengths && (*Lengths)[*Function].Lengths.count());

  auto IsListed = [&](Index F) { return F == None || P.Functions[F].IsListed; };
  std::vector<Arc> In, Out;
  for (const Arc &A : analysis::findArcsAround(P, *Function)) {
    if (A.Callee == *Function && IsListed(A.Caller))
      In.push_back(A);
    if (A.Caller == *Function && IsListed(A.Callee))
      Out.push_back(A);
  }
  const profile::Cost &Total = Figures.Rows[*Function].Total;
  Table Callers = tabulate(P, In, &Arc::Caller, "callers", Total);
  Table Callees = tabulate(P, Out, &Arc::Callee, "callees", Total);
  if (!In.empty()) {
    To.line();
    Callers.print(To);
  }
  if (!Out.empty()) {
    To.line();
    Callees.print(To);
  }
  printLegend(To, P, {&Callers, &Callees});
  if (P.hasTimeline())
    printDurationsOf(To, P, Lengths, *Function);
  return Error::success();
}

} // namespace footfall::report

// One function: its figures, then its callers and callees by call site.

#include "analysis/graph/CallGraph.h"
#include "analysis/totals/Lookup.h"
#include "names/ShortNames.h"
#include "report/format/Units.h"
#include "report/views/TimelineViews.h"
#include "report/views/Views.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using footfall::analysis::Arc;

namespace footfall::report {
namespace {

std::string about(Figure Of) {
  return Of.Is == Figure::Estimated ? "about " : "";
}

std::string describeCost(const Profile &P, Figure Cost, const Values &Sum,
                         uint64_t NumSamples, const Values &Whole) {
  MetricId Main = P.mainMetric();
  if (!Cost.Value)
    return P.has(metric::Samples) && !P.Metrics[Main].IsExact ? "no samples"
                                                              : "none";
  std::string Text =
      about(Cost) +
      (Main == metric::Time ? formatTime(Cost.Value)
                            : describeAmount(P, Main, Cost.Value)) +
      ", " + formatShare(Cost.Value, Whole[Main]) + " of the profile";
  if (Main == metric::Time)
    Text += describeSplit(P, Sum);
  if (P.Metrics[Main].isTime() && P.has(metric::Samples))
    Text += ", from " + formatCount(NumSamples, "sample");
  return Text;
}

void printFigures(const Page &To, const Profile &P, const Flat &Figures,
                  Index Function, bool HasDurations) {
  const analysis::FlatRow &Row = Figures.Rows[Function];
  MetricId Main = P.mainMetric();
  auto Of = [&](Column C) { return figureOf(P, Row, C, {Function}); };
  if (Figure Calls = Of({metric::Calls}); Calls.isKnown())
    To.line("calls   " + about(Calls) + formatCount(Row.calls()));
  if (Figure Self = Of({Main});
      Self.Is != Figure::Unknown && Main != metric::Calls)
    To.paragraph("self    " +
                 describeCost(P, Self, Row.Self,
                              samplesBehind(P, Row, Extent::Self, {Function}),
                              Figures.Total));
  if (Figure Total = Of({Main, Extent::Total}); Total.Is != Figure::Unknown)
    To.paragraph("total   " +
                 describeCost(P, Total, Row.Total,
                              samplesBehind(P, Row, Extent::Total, {Function}),
                              Figures.Total));
  if (Figure Mean = Of({Main, Extent::Mean});
      Mean.isKnown() && Row.Total[Main] &&
      !(HasDurations && Main == metric::Time))
    To.line("mean    " + about(Mean) +
            formatEachCall(P.Metrics[Main], Row.mean(Main)) + " a call");

  std::vector<MetricId> Others = analysis::notableMetrics(P);
  erase(Others, Main);
  if (P.Functions[Function].HasCycles && !P.Metrics[metric::Cycles].IsStandIn)
    Others.insert(Others.begin(), metric::Cycles);
  for (MetricId Other : Others) {
    const Metric &M = P.Metrics[Other];
    Figure Self = Of({Other}), Total = Of({Other, Extent::Total});
    if (Self.isKnown() &&
        (Other == metric::Cycles || Self.Value || Total.Value))
      To.line(formatv("{0,-7} {1} self{2}", M.Name,
                      about(Self) + formatValue(M, Self.Value),
                      Total.isKnown()
                          ? ", " + about(Total) + formatValue(M, Total.Value) +
                                " total"
                          : ""));
  }
  To.paragraph(describeActivity(P, Function, Row), Ink::Warm);
}

void printHeading(const Page &To, const Profile &P, const Flat &Figures,
                  Index Function) {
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
  if (!F.IsInstrumented && P.hasProbes())
    Facts.emplace_back(
        F.HasUncountedCalls
            ? "no probes, so calls from libraries are not counted"
            : "no probes, so it is measured at its call sites");
  if (Row.IsRecursive)
    Facts.emplace_back("recursive");
  if (!Row.Ran)
    Facts.emplace_back("never ran");
  To.paragraph(join(Facts, ", "));
  printOmission(To, P, Figures);
  printLosses(To, P);
  To.line();
}

/// \p Other is the end of each arc to show.
Table tabulate(const Profile &P, std::vector<Arc> Arcs, Index Arc::*Other,
               StringRef Title, const analysis::Figures &Own) {
  MetricId Main = P.mainMetric();
  uint64_t Whole = wholeOfArcs(Own, Arcs, Main);
  analysis::sortByRank(Arcs, [&](const Arc &A) {
    return std::tuple(A.rank(Main), ~A.Site.File, ~A.Site.Line);
  });
  std::vector<std::string> Titles{"share", P.Metrics[Main].Name};
  if (Main != metric::Calls)
    Titles.emplace_back("calls");
  if (P.has(metric::Cycles) && P.Metrics[Main].isTime())
    Titles.emplace_back("cycles");
  Table List(Titles, Title.str());
  for (const Arc &A : Arcs) {
    Table::Row Row =
        A.*Other == None
            ? Table::Row{{},
                         P.isLight() ? "[code without probes]"
                                     : "[start of a thread, fiber or signal]"}
            : rowFor(P, A.*Other, A.ReentersCallee);
    auto Of = [&](MetricId M) {
      return figureOf(P, A.figures(), {M, Extent::Total}, A.owner());
    };
    uint64_t Value = Of(Main).known().value_or(0);
    Figure Calls = Of(metric::Calls), Cycles = Of(metric::Cycles);
    Row.Figures = {
        formatShare(Value, Whole),
        formatCost(P, Of(Main),
                   samplesBehind(P, A.figures(), Extent::Total, A.owner())),
        Calls.isKnown() ? markIfEstimate(Calls, formatCount(A.calls())) : "-",
        markIfEstimate(Cycles, formatFigure(P, metric::Cycles,
                                            Cycles.known().value_or(0)))};
    // The site tells rows apart, so it is never left out.
    Row.Place.clear();
    if (A.Site.File != None)
      Row.Note +=
          (Row.Note.empty() ? "at " : " at ") + describePosition(P, A.Site);
    Row.Colour = heatOf(Value, Whole);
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
  printHeading(To, P, Figures, *Function);
  printFigures(To, P, Figures, *Function,
               Lengths && (*Lengths)[*Function].Lengths.count());

  auto IsListed = [&](Index F) { return F == None || P.Functions[F].IsListed; };
  std::vector<Arc> In, Out;
  for (const Arc &A :
       buildCallGraph(P, analysis::Detail::BySite, {*Function})) {
    if (A.Callee == *Function && IsListed(A.Caller))
      In.push_back(A);
    if (A.Caller == *Function && IsListed(A.Callee))
      Out.push_back(A);
  }
  const analysis::Figures &Own = Figures.Rows[*Function];
  Table Callers = tabulate(P, In, &Arc::Caller, "callers", Own);
  Table Callees = tabulate(P, Out, &Arc::Callee, "callees", Own);
  if (!In.empty()) {
    To.line();
    Callers.print(To);
  }
  if (!Out.empty()) {
    To.line();
    Callees.print(To);
  }
  printLegend(To, P, {&Callers, &Callees});
  if (P.hasTimeline() && !P.IsOfRange)
    printDurationsOf(To, P, Lengths, *Function);
  return Error::success();
}

} // namespace footfall::report

// One function: its figures, then its callers and callees by call site.

#include "analysis/CallGraph.h"
#include "analysis/Lookup.h"
#include "analysis/Names.h"
#include "report/TimelineViews.h"
#include "report/Units.h"
#include "report/Views.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using footfall::analysis::Arc;

namespace footfall::report {
namespace {

std::string describeTime(const profile::Cost &C, uint64_t AllNs) {
  if (!C.Samples)
    return "no samples";
  return formatv("{0}, {1} of the profile ({2} running, {3} waiting), from {4}",
                 formatTime(C.timeNs()), formatShare(C.timeNs(), AllNs),
                 formatTime(C.RunningNs), formatTime(C.WaitingNs),
                 formatCount(C.Samples, "sample"));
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
  if (!F.IsInstrumented)
    Facts.emplace_back("no probes, so it is measured at its call sites");
  if (Row.IsRecursive)
    Facts.emplace_back("recursive");
  if (!Row.Ran)
    Facts.emplace_back("never ran");
  To.paragraph(join(Facts, ", "));
  printLosses(To, P);
  To.line();

  To.line("calls   " + formatCount(Row.Calls));
  if (P.HasTime) {
    uint64_t AllNs = Figures.Total.timeNs();
    To.paragraph("self    " + describeTime(Row.Self, AllNs));
    To.paragraph("total   " + describeTime(Row.Total, AllNs));
    if (Row.Calls && Row.Total.Samples && !HasDurations)
      To.line("mean    " + formatTime(Row.Total.timeNs() / Row.Calls) +
              " a call");
  }
  if (F.HasCycles)
    To.line(formatv("cycles  {0} self, {1} total",
                    formatCount(Row.Self.cycles()),
                    formatCount(Row.Total.cycles())));
}

/// \p Other is the end of each arc to show.
Table tabulate(const Profile &P, std::vector<Arc> Arcs, Index Arc::*Other,
               StringRef Title, const profile::Cost &Whole) {
  auto Rank = [](const Arc &A) {
    return std::tuple(A.Total.timeNs(), A.Total.cycles(), A.Calls);
  };
  sort(Arcs, [&](const Arc &A, const Arc &B) {
    return std::tuple(Rank(B), A.Site) < std::tuple(Rank(A), B.Site);
  });
  std::vector<std::string> Titles{"share", "time", "calls"};
  if (P.HasCycles)
    Titles.emplace_back("cycles");
  Table List(Titles, Title.str());
  for (const Arc &A : Arcs) {
    Table::Row Row =
        A.*Other == None
            ? Table::Row{{}, "[start of a thread, fiber or signal]"}
            : rowFor(P, A.*Other, A.ReentersCallee);
    Row.Figures = {formatShare(A.Total.timeNs(), Whole.timeNs()),
                   formatSampledTime(A.Total.timeNs(), A.Total.Samples),
                   formatCount(A.Calls),
                   A.Total.cycles() ? formatRounded(A.Total.cycles()) : "-"};
    // The site tells rows apart, so it is never left out.
    Row.Place.clear();
    if (A.Site.File != None)
      Row.Note +=
          (Row.Note.empty() ? "at " : " at ") + describePosition(P, A.Site);
    Row.Colour = heatOf(A.Total.timeNs(), Whole.timeNs());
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

  std::vector<Arc> In, Out;
  for (const Arc &A : analysis::buildCallGraph(P, analysis::Detail::BySite)) {
    if (A.Callee == *Function)
      In.push_back(A);
    if (A.Caller == *Function)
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

// One row for each thread, over all the sets that its process saved.

#include "analysis/totals/Threads.h"
#include "report/format/Columns.h"
#include "report/format/Units.h"
#include "report/views/Views.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::report {

void printThreads(const Page &To, const Profile &P,
                  const ListOptions &Options) {
  Flat Totals = analysis::flatten(P);
  printSummary(To, P, Totals);

  MetricId Main = P.mainMetric();
  std::vector<MetricId> Others{metric::Running, metric::Waiting, metric::Calls,
                               metric::Cycles};
  if (P.hasProbes())
    append_range(Others, analysis::notableMetrics(P));
  erase_if(Others, [&](MetricId Of) {
    return Of == Main || !P.has(Of) || P.Metrics[Of].IsStandIn;
  });
  std::vector<std::string> Titles{"pid", "tid", P.Metrics[Main].Name + "%",
                                  P.Metrics[Main].Name};
  for (MetricId Of : Others)
    Titles.push_back(P.Metrics[Of].Name);
  Table List(Titles, "thread");
  for (auto [FromEnd, Of] : enumerate(reverse(Others)))
    if (Of >= metric::NumUsual)
      List.offerColumn(Titles.size() - 1 - FromEnd);
  std::vector<analysis::ThreadRow> Threads =
      analysis::sumThreads(P, Options.By);
  bool HasHosts = any_of(
      Threads, [&](const auto &T) { return T.Host != Threads.front().Host; });
  Values Rest;
  for (auto [Number, T] : enumerate(Threads)) {
    if (Number >= Options.Limit) {
      Rest += T.Total;
      continue;
    }
    Table::Row Row{
        {utostr(T.Pid), utostr(T.Tid),
         formatShare(T.Total[Main], Totals.Total[Main]),
         formatCost(P, figureOf(P, T, {Main}), T.Total[metric::Samples])},
        T.Name};
    for (MetricId Of : Others)
      Row.Figures.push_back(formatFigure(P, Of, T.Total[Of]));
    if (T.NumThreads > 1)
      Row.Note = "[and " + formatCount(T.NumThreads - 1, "ended thread") + "]";
    Row.Place = (T.Rank ? "rank " + utostr(*T.Rank) : "") +
                (HasHosts ? (T.Rank ? " on " : "on ") + T.Host : "");
    List.add(std::move(Row));
  }
  List.print(To);
  Columns(P, Totals, Options.By, Columns::Lead::Total)
      .sayNotShown(To, Threads.size() - std::min(Threads.size(), Options.Limit),
                   "thread", Rest, "--all");
  printLegend(To, P, &List);
}

} // namespace footfall::report

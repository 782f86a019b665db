// One row for each thread, over all the sets that its process saved. A pool has
// a row of its own, above its threads' rows or in their place.

#include "analysis/threads/Waiting.h"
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
  for (StringRef Name : {profile::Runnable, profile::LockWait, profile::Idle})
    if (std::optional<MetricId> Of = P.Metrics.findOfWaits(Name);
        Of && P.Threads.size() > 1 && !analysis::isMinorWait(P, *Of))
      Others.push_back(*Of);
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
  auto RowFor = [&](const analysis::Figures &Sum, std::string Pid,
                    std::string Tid, std::string Name) {
    Table::Row Row{
        {std::move(Pid), std::move(Tid),
         formatShare(Sum.Total[Main], Totals.Total[Main]),
         formatCost(P, figureOf(P, Sum, {Main}), Sum.Total[metric::Samples])},
        std::move(Name)};
    for (MetricId Of : Others)
      Row.Figures.push_back(formatFigure(P, Of, Sum.Total[Of]));
    return Row;
  };
  auto StartOf = [](const analysis::ThreadRow &T) {
    return T.Start.empty() || T.Start == "main" ? "" : "from " + T.Start;
  };
  Values Rest;
  size_t NumShown = 0, NumLeft = 0;
  for (const analysis::ThreadGroup &G : groupThreads(Threads, Options.By)) {
    constexpr size_t SmallPool = 4;
    const analysis::ThreadRow &First = Threads[G.Members.front()];
    // A job's processes are compared, not summed up.
    bool IsPool =
        G.Members.size() > 1 && !First.Rank && NumShown < Options.Limit;
    if (IsPool) {
      bool IsOneProcess = all_of(
          G.Members, [&](size_t I) { return Threads[I].Pid == First.Pid; });
      Table::Row Row =
          RowFor(G, IsOneProcess ? utostr(First.Pid) : "*", "*", G.Name);
      Row.Note = "[" + formatCount(G.NumThreads, "thread") + "]";
      Row.Place = StartOf(First);
      List.add(std::move(Row));
      if (G.Members.size() > SmallPool && Options.Limit != SIZE_MAX) {
        ++NumShown;
        continue;
      }
    }
    for (size_t I : G.Members) {
      const analysis::ThreadRow &T = Threads[I];
      if (NumShown++ >= Options.Limit) {
        Rest += T.Total;
        ++NumLeft;
        continue;
      }
      Table::Row Row = RowFor(T, utostr(T.Pid), utostr(T.Tid), T.Name);
      Row.Indent = IsPool ? "  " : "";
      if (T.NumThreads > 1)
        Row.Note =
            "[and " + formatCount(T.NumThreads - 1, "ended thread") + "]";
      std::vector<std::string> Words{IsPool ? "" : StartOf(T),
                                     T.Rank ? "rank " + utostr(*T.Rank) : "",
                                     HasHosts ? "on " + T.Host : ""};
      erase(Words, "");
      Row.Place = join(Words, " ");
      List.add(std::move(Row));
    }
  }
  List.print(To);
  Columns(P, Totals, Options.By, Columns::Lead::Total)
      .sayNotShown(To, NumLeft, "thread", Rest, "--all");
  printLegend(To, P, &List);
}

} // namespace footfall::report

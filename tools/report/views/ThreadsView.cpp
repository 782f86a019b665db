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
  using analysis::Figure;
  Flat Totals = analysis::flatten(P);
  printSummary(To, P, Totals);

  Figure Main = analysis::mainFigure(P);
  std::vector<Figure> Others;
  std::vector<std::string> Titles{"pid", "tid",
                                  analysis::nameOf(Main).str() + "%",
                                  analysis::nameOf(Main).str()};
  for (Figure F :
       {Figure::Running, Figure::Waiting, Figure::Calls, Figure::Cycles})
    if (F != Main && analysis::hasFigure(P, F)) {
      Others.push_back(F);
      Titles.push_back(analysis::nameOf(F).str());
    }
  Table List(Titles, "thread");
  std::vector<analysis::ThreadRow> Threads =
      analysis::sumThreads(P, Options.By);
  bool HasHosts = any_of(
      Threads, [&](const auto &T) { return T.Host != Threads.front().Host; });
  uint64_t Whole = analysis::valueOf(Main, Totals.Total, Totals.Calls),
           Rest = 0;
  for (auto [Number, T] : enumerate(Threads)) {
    if (Number >= Options.Limit) {
      Rest += mainValue(P, T.Total);
      continue;
    }
    Table::Row Row{
        {utostr(T.Pid), utostr(T.Tid),
         formatShare(analysis::valueOf(Main, T.Total, T.Calls), Whole),
         Main == Figure::Calls ? formatCount(T.Calls) : formatCost(P, T.Total)},
        T.Name};
    for (Figure F : Others)
      Row.Figures.push_back(
          formatFigure(F, analysis::valueOf(F, T.Total, T.Calls)));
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

// One row for each function that ran.

#include "report/TimelineViews.h"
#include "report/Units.h"
#include "report/Views.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace footfall::report {

void printFlat(const Page &To, const Profile &P, const ListOptions &Options) {
  Flat Figures = analysis::flatten(P);
  printSummary(To, P, Figures);

  uint64_t AllNs = Figures.Total.timeNs();
  bool ShowsWaiting = Figures.Total.WaitingNs > AllNs / 20 ||
                      Options.By == analysis::Order::Waiting;
  auto Columns = [&](std::array<std::string, 7> All) {
    std::vector<std::string> Shown;
    for (auto [Text, IsShown] :
         zip_equal(All, std::array{true, true, ShowsWaiting, true, true,
                                   P.HasCycles, P.HasCycles}))
      if (IsShown)
        Shown.push_back(std::move(Text));
    return Shown;
  };

  Table List(Columns({"self%", "self", "waiting", "total", "calls", "cycles",
                      "total cycles"}),
             "function");
  if (Options.By != analysis::Order::TotalCycles)
    List.offerColumn("total cycles");
  if (Options.By != analysis::Order::Waiting)
    List.offerColumn("waiting");
  List.offerColumn("self%");
  std::vector<Index> Order = Figures.sorted(P, Options.By);
  uint64_t HiddenNs = AllNs;
  for (Index I : ArrayRef(Order).take_front(Options.Limit)) {
    const analysis::FlatRow &F = Figures.Rows[I];
    Table::Row Row = rowFor(P, I, F.IsRecursive);
    Row.Figures =
        Columns({formatShare(F.Self.timeNs(), AllNs),
                 formatSampledTime(F.Self.timeNs(), F.Self.Samples),
                 F.Self.WaitingNs ? formatTime(F.Self.WaitingNs) : "-",
                 formatSampledTime(F.Total.timeNs(), F.Total.Samples),
                 formatCount(F.Calls), formatCycles(P.Functions[I], F.Self),
                 formatCycles(P.Functions[I], F.Total)});
    Row.Colour = heatOf(F.Self.timeNs(), AllNs);
    List.add(std::move(Row));
    HiddenNs -= F.Self.timeNs();
  }
  List.print(To);

  if (Order.size() > Options.Limit)
    To.paragraph(
        formatv(
            "{0} with {1} of the time not shown; use 'footfall report --all'.",
            formatCount(Order.size() - Options.Limit, "more function"),
            HiddenNs ? formatShare(HiddenNs, AllNs) : "none"),
        Ink::Faint);
  printLegend(To, P, &List);
  if (P.hasTimeline())
    printDurationTable(To, P, Options.Lengths,
                       ArrayRef(Order).take_front(Options.Limit));
}

} // namespace footfall::report

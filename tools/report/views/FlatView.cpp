// One row for each function that ran.

#include "report/format/Columns.h"
#include "report/views/TimelineViews.h"
#include "report/views/Views.h"

using namespace llvm;

namespace footfall::report {

void printFlat(const Page &To, const Profile &P, const ListOptions &Options) {
  Flat Figures = analysis::flatten(P);
  printSummary(To, P, Figures);
  printFunctions(To, P, Figures, Options);
}

void printFunctions(const Page &To, const Profile &P, const Flat &Figures,
                    const ListOptions &Options) {
  Columns Layout(P, Figures, Options.By, Columns::Lead::Self);
  Table List = Layout.makeTable("function");
  std::vector<Index> Order = Figures.sorted(P, Options.By);
  ArrayRef<Index> Shown = ArrayRef(Order).take_front(Options.Limit);
  for (Index I : Shown) {
    Table::Row Row = rowFor(P, I, Figures);
    Layout.fill(Row, Figures.Rows[I], {I});
    List.add(std::move(Row));
  }
  List.print(To);

  Layout.sayNotShown(To, ArrayRef(Order).drop_front(Shown.size()),
                     "'footfall report --all'");
  printLegend(To, P, &List);
  if (P.hasTimeline() && !P.IsOfRange)
    printDurationTable(To, P, Options.Lengths, Shown);
}

} // namespace footfall::report

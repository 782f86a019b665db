// gprof's call graph: an entry for each function, with its callers above it and
// its callees below. An arc's calls are given out of all the callee's calls.

#include "analysis/graph/CallGraph.h"
#include "report/format/Columns.h"
#include "report/format/Units.h"
#include "report/views/Views.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::report {
namespace {

using analysis::Arc;

class GraphPrinter {
public:
  GraphPrinter(const Profile &P, const ListOptions &Options)
      : P(P), Options(Options), Figures(analysis::flatten(P)),
        Numbers(P.Functions.size(), None),
        Layout(P, Figures, Options.By, Columns::Lead::Total),
        List(Layout.makeTable("function")) {}

  void run(const Page &To) {
    printSummary(To, P, Figures);
    std::vector<Index> Order = Figures.sorted(P, Options.By);
    ArrayRef<Index> Shown = ArrayRef(Order).take_front(Options.Limit);
    for (auto [Number, F] : enumerate(Order))
      Numbers[F] = Number;
    std::vector<std::vector<Arc>> In(Shown.size()), Out(Shown.size());
    for (const Arc &A :
         analysis::buildCallGraph(P, analysis::Detail::ByFunction)) {
      if (Numbers[A.Callee] < Shown.size())
        In[Numbers[A.Callee]].push_back(A);
      if (A.Caller != None && Numbers[A.Caller] < Shown.size())
        Out[Numbers[A.Caller]].push_back(A);
    }

    for (auto [Number, F] : enumerate(Shown)) {
      if (Number)
        List.add({});
      addArcs(In[Number], &Arc::Caller);
      Table::Row Row = numbered(rowFor(P, F, Figures), F);
      Layout.fill(Row, Figures.Rows[F], {F});
      Row.Colour = Ink::Bold;
      List.add(std::move(Row));
      addArcs(Out[Number], &Arc::Callee);
    }
    List.print(To);

    Layout.sayNotShown(To, ArrayRef(Order).drop_front(Shown.size()), "--all");
    printLegend(To, P, &List);
  }

private:
  Table::Row numbered(Table::Row Row, Index Function) const {
    if (Numbers[Function] != None)
      Row.Note = "[" + utostr(Numbers[Function] + 1) + "]" +
                 (Row.Note.empty() ? "" : " " + Row.Note);
    return Row;
  }

  Table::Row rowOf(const Arc &A, Index Other) const {
    Table::Row Row = Other == None
                         ? Table::Row{{}, "[start]"}
                         : numbered(rowFor(P, Other, A.ReentersCallee), Other);
    Row.Place.clear();
    Layout.fillArc(Row, A, Figures.Rows[A.Callee].calls());
    return Row;
  }

  /// The costliest arcs are next to the function.
  void addArcs(std::vector<Arc> &Arcs, Index Arc::*Other) {
    constexpr size_t FewArcs = 8;
    analysis::sortByRank(Arcs,
                         [&](const Arc &A) { return A.rank(P.mainMetric()); });
    size_t Count = Options.Limit == SIZE_MAX || Arcs.size() <= FewArcs + 1
                       ? Arcs.size()
                       : FewArcs;
    std::vector<Table::Row> Rows;
    for (const Arc &A : ArrayRef(Arcs).take_front(Count))
      Rows.push_back(rowOf(A, A.*Other));
    if (Count != Arcs.size()) {
      Arc Rest{None, None};
      for (const Arc &A : drop_begin(Arcs, Count))
        Rest.Total += A.Total;
      Rows.push_back(
          {.Name = "[" + formatCount(Arcs.size() - Count, "other") + "]",
           .Colour = Ink::Faint});
      Layout.fillArc(Rows.back(), Rest, /*OutOf=*/0);
    }
    if (Other == &Arc::Caller)
      std::reverse(Rows.begin(), Rows.end());
    for (Table::Row &Row : Rows) {
      Row.Indent = "    ";
      List.add(std::move(Row));
    }
  }

  const Profile &P;
  const ListOptions &Options;
  Flat Figures;
  /// By function: its place in the order, or None.
  std::vector<Index> Numbers;
  Columns Layout;
  Table List;
};

} // namespace

void printGraph(const Page &To, const Profile &P, const ListOptions &Options) {
  GraphPrinter(P, Options).run(To);
}

} // namespace footfall::report

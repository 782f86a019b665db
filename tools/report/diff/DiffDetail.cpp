// A function that is called more often has usually not changed itself. So the
// explanation follows its calls up the path, to the line that makes more.

#include "report/diff/DiffDetail.h"
#include "analysis/diff/DiffPaths.h"
#include "report/diff/DiffFigures.h"
#include "report/diff/DiffWriter.h"
#include "report/format/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using footfall::analysis::LineDiff;

namespace footfall::report {
namespace {

constexpr size_t MostSteps = 8, LinesForEach = 6;

/// Shows lines in the best figure that they have.
class LinePrinter {
public:
  LinePrinter(DiffWriter &To, const DiffReport &Report)
      : To(To), Report(Report), D(Report.Diff), Has(analysis::lineColumns(D)),
        Shown(Has.has(D.Of) && D.Of != metric::Calls ? D.Of
              : Has.has(metric::Cycles)              ? metric::Cycles
                                                     : metric::Calls),
        Unit(D.Both.New->Metrics[Shown]) {}

  /// The largest changes. Returns how many lines changed.
  size_t print(ArrayRef<LineDiff> Lines, size_t Limit, bool InSourceOrder) {
    std::vector<const LineDiff *> Changed;
    for (const LineDiff &L : Lines)
      // A count says little about any other metric than cycles.
      if (Shown == metric::Cycles || Shown == metric::Calls
              ? L.hasChanged()
              : L.change(D, Shown).isSignificant())
        Changed.push_back(&L);
    if (Changed.empty())
      return 0;
    size_t Count = std::min(Limit, Changed.size());
    analysis::sortByRank(Changed,
                         [&](const LineDiff *L) { return sizeOf(*L); });
    if (InSourceOrder)
      std::sort(Changed.begin(), Changed.begin() + Count);

    DiffTable Rows{{"", "old", "new", "delta", "ratio"}, "line", "source"};
    Rows.Titles[1] += Shown == metric::Calls ? " calls made" : " " + Unit.Name;
    if (Has.Count)
      Rows.Titles.emplace_back("count");
    for (const LineDiff *L : ArrayRef(Changed).take_front(Count))
      Rows.Rows.push_back(rowFor(*L));
    To.table(std::move(Rows));
    double Rest = 0;
    for (const LineDiff *L : drop_begin(Changed, Count))
      Rest += changeOf(*L).delta();
    if (Count != Changed.size())
      To.paragraph(
          {{formatv("{0} with {1} not shown; use {2}.",
                    formatCount(Changed.size() - Count, "more changed line"),
                    describeDelta(Unit, Rest),
                    InSourceOrder ? "--view lines" : "--limit N or --all")}},
          Ink::Faint);
    return Changed.size();
  }

  bool showsCalls() const { return Shown == metric::Calls; }

  /// "grid.cpp:14 (was 12)"
  std::string placeOf(const LineDiff &L) const {
    Side S = L.New.exists() ? Side::New : Side::Old;
    std::string Place = describePosition(*D.Both[S], L[S].Where);
    if (S == Side::New && L.Old.exists() &&
        L.Old.Where.Line != L.New.Where.Line)
      Place += formatv(" (was {0})", L.Old.Where.Line);
    return S == Side::Old ? Place + " (in OLD)" : Place;
  }

private:
  Change changeOf(const LineDiff &L) const {
    return {{L.Old.Self[Shown], L.New.Self[Shown]}};
  }

  std::array<uint64_t, 2> sizeOf(const LineDiff &L) const {
    return {changeOf(L).size(), Change{{L.Old.Count, L.New.Count}}.size()};
  }

  Table::Row rowFor(const LineDiff &L) const {
    Side S = L.New.exists() ? Side::New : Side::Old;
    Table::Row Row{{signOf(L.Is).str()}, placeOf(L)};
    append_range(Row.Figures, formatChange(Unit, changeOf(L)));
    if (Has.Count)
      Row.Figures.push_back(formatCounts({L.Old.Count, L.New.Count}));
    Row.Place = Report.Sources.line(S, L[S].Where).value_or("");
    std::replace(Row.Place.begin(), Row.Place.end(), '\t', ' ');
    Row.Colour = inkFor(L.Is, changeOf(L));
    return Row;
  }

  DiffWriter &To;
  const DiffReport &Report;
  const Diff &D;
  const analysis::LineColumns Has;
  const MetricId Shown;
  const Metric &Unit;
};

class Explainer {
public:
  Explainer(DiffWriter &To, const DiffReport &Report, ArrayRef<Index> Ids)
      : To(To), Report(Report), D(Report.Diff), Ids(Ids),
        Tree(D.Both, analysis::CallTree::TopDown),
        Paths(findChangedPaths(D, Tree, Ids)), Printer(To, Report) {
    std::vector<Index> Wanted = Ids;
    for (Index Id : Ids)
      if (Index Origin = originOf(Id);
          Origin != None && callerOf(Origin) != None)
        Wanted.push_back(callerOf(Origin));
    Lines = compareLines(D, Wanted, &Report.Sources);
  }

  void run() {
    for (Index Id : Ids) {
      To.gap();
      To.heading({literal(To.shorten(D.function(Id).label())),
                  {": " + describeChange(Id)}});
      printCause(Id);
      printPath(Id);
      printOrigin(Id);
      Printer.print(linesOf(Id),
                    Report.Explained.empty() ? LinesForEach : Report.Limit,
                    /*InSourceOrder=*/true);
    }
  }

private:
  Span nameAt(Index Node) const {
    return literal(To.shorten(D.function(Tree[Node].Function).label()));
  }
  Index callerOf(Index Node) const { return Tree[Tree[Node].Parent].Function; }
  Index originOf(Index Id) const {
    return Paths[Id].Most == None || !D.hasCalls(Id)
               ? None
               : findOriginOfCalls(Tree, Paths[Id].Most);
  }

  ArrayRef<LineDiff> linesOf(Index Id) const {
    ArrayRef<LineDiff> All = Lines;
    auto Below = [&](Index Limit) {
      return partition_point(
          All, [&](const LineDiff &L) { return L.Function < Limit; });
    };
    return {Below(Id), Below(Id + 1)};
  }

  std::string describeChange(Index Id) const {
    analysis::Tallies T = D.talliesOf(Id);
    Mark Is = D.markOf(Id);
    if (Is == Mark::Same)
      return !D.knows(T, {D.Of}, {Id}) ? "not known"
             : Diff::ran(T.New)        ? "no change"
                                       : "it ran in neither";
    std::string Text = Is == Mark::Gone  ? "gone, "
                       : Is == Mark::New ? "new, "
                                         : "";
    Text += describeDelta(D.metric(), D.self(T).delta());
    if (D.hasTotals() && D.total(T).delta() != D.self(T).delta())
      Text += " of its own, " + formatDelta(D.metric(), D.total(T).delta()) +
              " with its callees";
    return Is == Mark::WithinError ? Text + ", within the sampling error"
                                   : Text;
  }

  void printCause(Index Id) {
    analysis::Tallies T = D.talliesOf(Id);
    std::optional<analysis::Cause> Why = D.causeOf(Id, T);
    if (!Why || D.Of == metric::Calls ||
        !(Why->CallsChanged || Why->EachCallChanged))
      return;
    std::string Calls =
        Why->CallsChanged
            ? formatv("{0} calls ({1}) account for {2}",
                      Diff::calls(T).grew() ? "More" : "Fewer",
                      formatCounts(Diff::calls(T)),
                      formatDelta(D.metric(), Why->FromCalls))
                  .str()
            : "The calls are the same (" + formatCount(T.New.calls()) + ")";
    std::string Each =
        Why->EachCallChanged
            ? formatv("The cost of each ({0} -> {1}) accounts for {2}",
                      formatEachCall(D.metric(), Why->EachCall.Old),
                      formatEachCall(D.metric(), Why->EachCall.New),
                      formatDelta(D.metric(), Why->FromEachCall))
                  .str()
        : D.self(T).Error ? "The cost of each is the same, within its error"
                          : "The cost of each is the same";
    To.paragraph({{Calls + ". " + Each + "."}});
  }

  void printPath(Index Id) {
    auto [Most, Count] = Paths[Id];
    if (Most == None)
      return;
    bool IsEstimated =
        D.Both.Old->HasEstimatedPaths || D.Both.New->HasEstimatedPaths;
    Sentence Text{{IsEstimated ? "Estimated path" : "Path"}};
    if (Count > 1)
      Text.push_back({formatv(
          " (1 of {0:N}, with {1})", Count,
          formatDelta(D.metric(), D.self(Tree.talliesOf(Most)).delta()))});
    Text.push_back({": "});
    std::vector<Index> Path = Tree.pathTo(Most);
    if (Path.size() > MostSteps && Report.Explained.empty()) {
      Text.insert(Text.end(),
                  {nameAt(Path[0]),
                   {formatv(" > ({0} more) > ", Path.size() - MostSteps + 1)}});
      Path.erase(Path.begin(), Path.end() - MostSteps + 2);
    }
    for (Index Node : Path) {
      if (Node != Path.front())
        Text.push_back({" > "});
      Text.push_back(nameAt(Node));
    }
    To.paragraph(Text);
  }

  void printOrigin(Index Id) {
    Index Origin = originOf(Id);
    if (Origin == None || callerOf(Origin) == None)
      return;
    Change Calls = Diff::calls(Tree.talliesOf(Origin));
    Sentence Text{{"The calls first differ where "},
                  nameAt(Tree[Origin].Parent),
                  {" calls "},
                  nameAt(Origin),
                  {" (" + formatCounts(Calls) + ")"}};
    if (const LineDiff *Site = findSite(Origin))
      Text.insert(Text.end(), {{", at "}, literal(Printer.placeOf(*Site))});
    Text.push_back({"."});
    To.paragraph(Text);
  }

  /// The line on which the calls that make \p Node changed most.
  const LineDiff *findSite(Index Node) const {
    analysis::Sides<std::map<profile::Position, uint64_t>> Sites;
    Tree.forEachContext(Node, [&](Side S, Index I) {
      if (profile::Position Site = D.Both[S]->Contexts[I].Site;
          Site.File != None)
        Sites[S][Site] += D.Both[S]->self(I)[metric::Calls];
    });
    bool Grew = Diff::calls(Tree.talliesOf(Node)).grew();
    const LineDiff *Best = nullptr;
    uint64_t Largest = 0;
    for (const LineDiff &L : linesOf(callerOf(Node))) {
      Change Calls{{Sites.Old[L.Old.Where], Sites.New[L.New.Where]}};
      if (!L.IsInlined && Calls.size() > Largest && Calls.grew() == Grew) {
        Best = &L;
        Largest = Calls.size();
      }
    }
    return Best;
  }

  DiffWriter &To;
  const DiffReport &Report;
  const Diff &D;
  ArrayRef<Index> Ids;
  analysis::CallTree Tree;
  const std::vector<analysis::ChangedPaths> Paths;
  LinePrinter Printer;
  std::vector<LineDiff> Lines;
};

} // namespace

void printExplanations(DiffWriter &To, const DiffReport &Report,
                       ArrayRef<Index> Ids) {
  if (!Ids.empty())
    Explainer(To, Report, Ids).run();
}

void printChangedLines(DiffWriter &To, const DiffReport &Report,
                       ArrayRef<Index> Ids) {
  LinePrinter Printer(To, Report);
  if (!Printer.print(compareLines(Report.Diff, Ids, &Report.Sources),
                     Report.Limit,
                     /*InSourceOrder=*/false))
    To.paragraph(
        {{Report.Diff.has(metric::Cycles) || !Printer.showsCalls()
              ? "No line changed."
              : "No line's calls changed. Lines have other figures "
                "only at block granularity, or with sampled addresses."}});
}

} // namespace footfall::report

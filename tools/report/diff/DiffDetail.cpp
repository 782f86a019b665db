// A function that is called more often has usually not changed itself. So the
// explanation follows its calls up the path, to the line that makes more.

#include "report/diff/DiffDetail.h"
#include "analysis/diff/DiffTree.h"
#include "report/diff/DiffFigures.h"
#include "report/diff/DiffWriter.h"
#include "report/format/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using footfall::analysis::DiffNode;
using footfall::analysis::LineDiff;

namespace footfall::report {
namespace {

constexpr size_t MostSteps = 8, LinesForEach = 6;

std::string formatEachCall(Figure F, double Value) {
  return isTime(F) && Value >= 100
             ? formatTime(static_cast<uint64_t>(Value))
             : formatv("{0:F1}{1}", Value, isTime(F) ? " ns" : "").str();
}

/// Shows lines in the best figure that they have.
class LinePrinter {
public:
  LinePrinter(DiffWriter &To, const DiffReport &Report)
      : To(To), Report(Report), D(Report.Diff), Has(analysis::lineColumns(D)),
        Shown(Has.Time && isTime(D.Metric) ? Figure::Time
              : Has.Cycles                 ? Figure::Cycles
                                           : Figure::Calls) {}

  /// The largest changes. Returns how many lines changed.
  size_t print(ArrayRef<LineDiff> Lines, size_t Limit, bool InSourceOrder) {
    std::vector<const LineDiff *> Changed;
    for (const LineDiff &L : Lines)
      if (L.mark() != Mark::Same)
        Changed.push_back(&L);
    if (Changed.empty())
      return 0;
    size_t Count = std::min(Limit, Changed.size());
    std::partial_sort(Changed.begin(), Changed.begin() + Count, Changed.end(),
                      [&](const LineDiff *A, const LineDiff *B) {
                        return std::pair(sizeOf(*A), B) >
                               std::pair(sizeOf(*B), A);
                      });
    if (InSourceOrder)
      std::sort(Changed.begin(), Changed.begin() + Count);

    DiffTable Rows{{"", "old", "new", "delta", "ratio"}, "line", "source"};
    Rows.Titles[1] +=
        Shown == Figure::Calls ? " calls made" : " " + nameOf(Shown).str();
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
                    describeDelta(Shown, Rest),
                    InSourceOrder ? "--view lines" : "--limit N or --all")}},
          Ink::Faint);
    return Changed.size();
  }

  /// "grid.cpp:14 (was 12)"
  std::string placeOf(const LineDiff &L) const {
    Side S = L.New.exists() ? Side::New : Side::Old;
    std::string Place = describePosition(*D.Profiles[S], L[S].Where);
    if (S == Side::New && L.Old.exists() &&
        L.Old.Where.Line != L.New.Where.Line)
      Place += formatv(" (was {0})", L.Old.Where.Line);
    return S == Side::Old ? Place + " (in OLD)" : Place;
  }

private:
  Change changeOf(const LineDiff &L) const {
    auto Member = Shown == Figure::Time     ? &analysis::LineTally::TimeNs
                  : Shown == Figure::Cycles ? &analysis::LineTally::Cycles
                                            : &analysis::LineTally::Calls;
    return {{L.Old.*Member, L.New.*Member}};
  }

  std::array<uint64_t, 2> sizeOf(const LineDiff &L) const {
    return {changeOf(L).size(), Change{{L.Old.Count, L.New.Count}}.size()};
  }

  Table::Row rowFor(const LineDiff &L) const {
    Side S = L.New.exists() ? Side::New : Side::Old;
    Table::Row Row{{signOf(L.mark()).str()}, placeOf(L)};
    append_range(Row.Figures, formatChange(Shown, changeOf(L)));
    if (Has.Count)
      Row.Figures.push_back(formatCounts({L.Old.Count, L.New.Count}));
    Row.Place = Report.Sources.line(S, L[S].Where).value_or("");
    std::replace(Row.Place.begin(), Row.Place.end(), '\t', ' ');
    Row.Colour = inkFor(L.mark(), changeOf(L));
    return Row;
  }

  DiffWriter &To;
  const DiffReport &Report;
  const Diff &D;
  const analysis::LineColumns Has;
  const Figure Shown;
};

class Explainer {
public:
  Explainer(DiffWriter &To, const DiffReport &Report, ArrayRef<Index> Ids)
      : To(To), Report(Report), D(Report.Diff), Ids(Ids),
        Tree(compareTrees(D, Ids)), Paths(findChangedPaths(D, Tree)),
        Printer(To, Report) {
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
    return literal(To.shorten(D.function(Tree.Nodes[Node].Function).label()));
  }
  Index callerOf(Index Node) const {
    return Tree.Nodes[Tree.Nodes[Node].Parent].Function;
  }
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
    const analysis::Tallies &T = D.Functions[Id];
    Mark Is = D.markOf(Id);
    if (Is == Mark::Same)
      return T.New.Ran ? "no change" : "it ran in neither";
    std::string Text = Is == Mark::Gone  ? "gone, "
                       : Is == Mark::New ? "new, "
                                         : "";
    Text += describeDelta(D.Metric, D.self(T).delta());
    if (D.hasTotals() && D.total(T).delta() != D.self(T).delta())
      Text += " of its own, " + formatDelta(D.Metric, D.total(T).delta()) +
              " with its callees";
    return Is == Mark::WithinError ? Text + ", within the sampling error"
                                   : Text;
  }

  void printCause(Index Id) {
    const analysis::Tallies &T = D.Functions[Id];
    std::optional<analysis::Cause> Why = D.causeOf(Id, T);
    if (!Why || D.Metric == Figure::Calls ||
        !(Why->CallsChanged || Why->EachCallChanged))
      return;
    std::string Calls =
        Why->CallsChanged
            ? formatv("{0} calls ({1}) account for {2}",
                      Diff::calls(T).grew() ? "More" : "Fewer",
                      formatCounts(Diff::calls(T)),
                      formatDelta(D.Metric, Why->FromCalls))
                  .str()
            : "The calls are the same (" + formatCount(T.New.Calls) + ")";
    std::string Each =
        Why->EachCallChanged
            ? formatv("The cost of each ({0} -> {1}) accounts for {2}",
                      formatEachCall(D.Metric, Why->EachCall.Old),
                      formatEachCall(D.Metric, Why->EachCall.New),
                      formatDelta(D.Metric, Why->FromEachCall))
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
        D.Profiles.Old->HasEstimatedPaths || D.Profiles.New->HasEstimatedPaths;
    Sentence Text{{IsEstimated ? "Estimated path" : "Path"}};
    if (Count > 1)
      Text.push_back(
          {formatv(" (1 of {0:N}, with {1})", Count,
                   formatDelta(D.Metric, D.self(Tree.Nodes[Most]).delta()))});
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
    const DiffNode &Node = Tree.Nodes[Origin];
    Change Calls = Diff::calls(Node);
    Sentence Text{{"The calls first differ where "},
                  nameAt(Node.Parent),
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
    for (Side S : analysis::BothSides)
      for (auto [C, At] : zip_equal(D.Profiles[S]->Contexts, Tree.NodeOf[S]))
        if (At == Node && C.Site.File != None)
          Sites[S][C.Site] += C.Calls;
    const LineDiff *Best = nullptr;
    uint64_t Largest = 0;
    for (const LineDiff &L : linesOf(callerOf(Node))) {
      Change Calls{{Sites.Old[L.Old.Where], Sites.New[L.New.Where]}};
      if (!L.IsInlined && Calls.size() > Largest &&
          Calls.grew() == Diff::calls(Tree.Nodes[Node]).grew()) {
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
  const analysis::DiffTree Tree;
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
  if (!LinePrinter(To, Report)
           .print(compareLines(Report.Diff, Ids, &Report.Sources), Report.Limit,
                  /*InSourceOrder=*/false))
    To.paragraph({{Report.Diff.has(Figure::Cycles)
                       ? "No line changed."
                       : "No line's calls changed. Lines have other figures "
                         "only at block granularity."}});
}

} // namespace footfall::report

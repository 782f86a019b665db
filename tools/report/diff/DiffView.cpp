// What was compared, the warnings, the totals, one table, and the reasons for
// its first rows. The gate's verdict is last, where a log ends.

#include "analysis/diff/DiffTree.h"
#include "report/diff/DiffDetail.h"
#include "report/diff/DiffFigures.h"
#include "report/diff/DiffWriter.h"
#include "report/format/Units.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <queue>

using namespace llvm;
using footfall::analysis::BothSides;
using footfall::analysis::DiffOrder;
using footfall::analysis::Tallies;
using footfall::analysis::Verdict;

namespace footfall::report {
namespace {

bool isCertain(Mark M) { return M != Mark::Same && M != Mark::WithinError; }

void printCaveats(DiffWriter &To, const DiffReport &Report) {
  for (const analysis::Caveat &C : Report.Caveats) {
    Sentence Text{{"Warning: " + C.Text}};
    for (const std::string &Example : C.Examples)
      Text.insert(Text.end(), {{&Example == C.Examples.data() ? " (" : "; "},
                               literal(Example)});
    Text.push_back({C.Examples.empty() ? "." : ")."});
    To.paragraph(Text, Ink::Warm);
  }
}

void printVerdict(DiffWriter &To, const DiffReport &Report) {
  Figure Metric = Report.Diff.Metric;
  Change Total = Report.Diff.whole(Metric);
  Verdict Is = Report.Gate->Is;
  std::string Text = formatv(
      "{0}: the total changed by {1} ({2}), which is {3} the limit of "
      "{4}%",
      Is == Verdict::Failed ? "FAILED" : "Passed",
      describeDelta(Metric, Total.delta()), formatGrowth(Total.Old, Total.New),
      Is == Verdict::Passed ? "within" : "above",
      format("%.10g", Report.Gate->Limit.percent()));
  if (Is == Verdict::WithinError)
    Text +=
        ", but within its sampling error of " +
        formatValue(Metric, Total.Error) +
        ". That proves nothing either way; run for longer, or compare cycles";
  To.paragraph({{Text + "."}}, Is == Verdict::Failed        ? Ink::Hot
                               : Is == Verdict::WithinError ? Ink::Warm
                                                            : Ink::Bold);
}

/// The rows that a table has no room for.
struct Omitted {
  size_t NumChanged = 0, NumUnsure = 0, NumSame = 0;
  double Delta = 0;

  void add(Mark Is, const Change &Own) {
    ++(isCertain(Is) ? NumChanged : Is == Mark::Same ? NumSame : NumUnsure);
    Delta += Own.delta();
  }
};

class DiffPrinter {
public:
  DiffPrinter(DiffWriter &To, const DiffReport &Report)
      : To(To), Report(Report), D(Report.Diff),
        ShowsCalls(D.has(Figure::Calls) && D.Metric != Figure::Calls) {
    for (Side S : BothSides)
      Inlined[S].insert(D.Profiles[S]->InlinedNames.begin(),
                        D.Profiles[S]->InlinedNames.end());
  }

  void run() {
    for (Side S : BothSides)
      printSide(S);
    printCaveats(To, Report);
    To.gap();
    printTotals();
    std::vector<Index> Order = D.sorted(Report.By);
    if (Report.Explained.empty()) {
      To.gap();
      printView(Order);
    }
    printLegend();
    printExplanations(To, Report,
                      Report.Explained.empty() ? worthExplaining(Order)
                                               : Report.Explained);
    if (Report.Gate) {
      To.gap();
      printVerdict(To, Report);
    }
  }

private:
  void printSide(Side S) {
    const Profile &P = *D.Profiles[S];
    Sentence Text{{nameOf(S).str() + ": "}};
    if (!P.Sets.empty())
      Text.push_back(literal(P.Sets[0].Path));
    if (P.Sets.size() > 1)
      Text.push_back(
          {" and " + formatCount(P.Sets.size() - 1, "more profile")});
    if (P.LeftOut) {
      uint64_t Rest = valueOf(D.Metric, P.LeftOut->Sum, P.LeftOut->Calls);
      Text.push_back({formatv(
          "; the filters left out {0} of the {1}",
          Rest ? formatShare(Rest, Rest + D.whole(D.Metric)[S]) : "none",
          nameOf(D.Metric))});
    }
    To.paragraph(Text);
    for (const std::string &Note : P.Notes)
      To.paragraph({{"Note: "}, literal(Note)}, Ink::Faint);
  }

  void printTotals() {
    DiffTable Rows{{"", "old", "new", "delta", "ratio"}, "total"};
    SmallVector<Figure> Shown{D.Metric};
    for (Figure F : {Figure::Cycles, Figure::Calls, Figure::Time})
      if (F != D.Metric && D.has(F))
        Shown.push_back(F);
    for (Figure F : Shown) {
      Change C = D.whole(F);
      Table::Row Row{{sign(markOf(C))}, nameOf(F).str()};
      append_range(Row.Figures, formatChange(F, C));
      if (C.Error)
        Row.Note = "[error " + formatValue(F, C.Error) + "]";
      Row.Colour = inkFor(markOf(C), C);
      Rows.Rows.push_back(std::move(Row));
    }
    To.table(std::move(Rows));
  }

  void printView(ArrayRef<Index> Order) {
    if (Report.View == DiffView::Tree)
      return printTree();
    if (Report.View == DiffView::Flat)
      return printFlat(Order);
    printChangedLines(To, Report, Order);
  }

  std::string sign(Mark M) {
    HasHedged |= M == Mark::WithinError;
    return signOf(M).str();
  }

  /// \p Main is "self" or "total", and \p Other the other.
  DiffTable makeTable(StringRef Main, StringRef Other) const {
    DiffTable Rows{
        {"", ("old " + Main).str(), ("new " + Main).str(), "delta", "ratio"},
        "function",
        "where",
        {(Other + " delta").str(), "each call", "calls", "ratio"}};
    if (D.hasTotals())
      Rows.Titles.push_back(Rows.Dispensable[0]);
    if (ShowsCalls)
      Rows.Titles.insert(Rows.Titles.end(), {"calls", "each call"});
    return Rows;
  }

  Table::Row makeRow(Index Id, const Tallies &T, bool ByTotal) {
    Change Main = ByTotal ? D.total(T) : D.self(T);
    Change Other = ByTotal ? D.self(T) : D.total(T);
    Mark Is = D.markOf(Id, T);
    const profile::Function &F = D.function(Id);
    Table::Row Row{{sign(Is)},
                   F.label().str(),
                   noteOn(Id),
                   describePosition(*D.Profiles[D.shownSide(Id)], F.Start)};
    auto Hedge = [&](const Change &C) {
      return markOf(C) == Mark::WithinError && isCertain(Is)
                 ? sign(Mark::WithinError)
                 : "";
    };
    append_range(Row.Figures, formatChange(D.Metric, Main));
    Row.Figures[3].insert(0, Hedge(Main));
    if (D.hasTotals())
      Row.Figures.push_back(Hedge(Other) +
                            formatDelta(D.Metric, Other.delta()));
    if (ShowsCalls) {
      std::optional<analysis::Cause> Why = D.causeOf(Id, T);
      Row.Figures.push_back(D.hasCalls(Id) ? formatCounts(Diff::calls(T))
                                           : "-");
      Row.Figures.push_back(
          !Why ? "-"
          : Why->EachCallChanged
              ? formatGrowth(Why->EachCall.Old, Why->EachCall.New)
          : D.self(T).Error ? sign(Mark::WithinError)
                            : "same");
    }
    Row.Colour = inkFor(Is, Main);
    return Row;
  }

  /// Why a function that ran on one side did not on the other.
  std::string noteOn(Index Id) const {
    const Tallies &T = D.Functions[Id];
    if (T.Old.Ran == T.New.Ran)
      return "";
    Side Idle = T.Old.Ran ? Side::New : Side::Old;
    if (Inlined[Idle].contains(D.function(Id).Name))
      return ("[inlined in " + nameOf(Idle) + "]").str();
    const profile::Function *F = D.function(Idle, Id);
    return F && F->IsInstrumented && !D.Profiles[Idle]->LeftOut
               ? ("[not called in " + nameOf(Idle) + "]").str()
               : "";
  }

  void printFlat(ArrayRef<Index> Order) {
    bool ByTotal = Report.By == DiffOrder::Total;
    DiffTable Rows =
        ByTotal ? makeTable("total", "self") : makeTable("self", "total");
    Omitted Rest;
    for (Index Id : Order) {
      Mark Is = D.markOf(Id);
      if (Rows.Rows.size() < Report.Limit &&
          (Is != Mark::Same || Report.ShowsUnchanged))
        Rows.Rows.push_back(makeRow(Id, D.Functions[Id], ByTotal));
      else
        Rest.add(Is, D.self(D.Functions[Id]));
    }
    if (Rows.Rows.empty())
      return To.paragraph({{"No function changed."}});
    To.table(std::move(Rows));
    printOmitted("function", Rest);
  }

  void printOmitted(StringRef Noun, const Omitted &Rest) {
    auto [NumChanged, NumUnsure, NumSame, Delta] = Rest;
    std::vector<std::string> Parts;
    for (auto [Count, Kind] : {std::pair{NumChanged, "changed"},
                               std::pair{NumUnsure, "within error"},
                               std::pair{NumSame, "unchanged"}})
      if (Count)
        Parts.push_back(formatCount(Count) + " " + Kind);
    if (Parts.empty())
      return;
    To.paragraph({{formatv("{0} not shown ({1}){2}; use {3}--all.",
                           formatCount(NumChanged + NumUnsure + NumSame,
                                       ("more " + Noun).str()),
                           join(Parts, ", "),
                           NumChanged + NumUnsure
                               ? ", with " + describeDelta(D.Metric, Delta)
                               : "",
                           NumChanged + NumUnsure ? "--limit N or " : "")}},
                 Ink::Faint);
  }

  /// A path is worth as much as the best below it. Otherwise two changes that
  /// cancel out would hide each other.
  std::vector<bool> chooseNodes(const analysis::DiffTree &Tree) const {
    const auto &Nodes = Tree.Nodes;
    std::vector<Index> Best(Nodes.size(), None);
    for (Index I = Nodes.size(); --I;) {
      const analysis::DiffNode &Node = Nodes[I];
      bool IsWanted = (Node.Old.Ran || Node.New.Ran) &&
                      (Report.ShowsUnchanged ||
                       D.markOf(Node.Function, Node) != Mark::Same);
      auto Offer = [&](Index &Holder, Index Rival) {
        if (Rival != None &&
            (Holder == None ||
             D.ranksAbove(Nodes[Rival], Nodes[Holder], Report.By)))
          Holder = Rival;
      };
      Offer(Best[I], IsWanted ? I : None);
      Offer(Best[Node.Parent], Best[I]);
    }
    auto IsWorse = [&](Index A, Index B) {
      return D.ranksAbove(Nodes[Best[B]], Nodes[Best[A]], Report.By);
    };
    std::priority_queue<Index, std::vector<Index>, decltype(IsWorse)> Frontier(
        IsWorse);
    std::vector<bool> Chosen(Nodes.size());
    for (size_t At = 0, Left = Report.Limit;; --Left) {
      Chosen[At] = true;
      for (Index I = Nodes[At].FirstChild; I != None; I = Nodes[I].NextSibling)
        if (Best[I] != None)
          Frontier.push(I);
      if (!Left || Frontier.empty())
        return Chosen;
      At = Frontier.top();
      Frontier.pop();
    }
  }

  void printTree() {
    constexpr size_t MostLevels = 24;
    analysis::DiffTree Tree = compareTrees(D);
    std::vector<bool> Chosen = chooseNodes(Tree);
    DiffTable Rows = makeTable("total", "self");
    for (std::vector<std::pair<Index, size_t>> Stack{{0, 0}}; !Stack.empty();) {
      auto [At, Depth] = Stack.back();
      Stack.pop_back();
      std::vector<Index> Children = Tree.childrenOf(D, At, Report.By);
      for (Index Child : reverse(Children))
        if (Chosen[Child])
          Stack.emplace_back(Child, Depth + (At != 0));
      if (At == 0)
        continue;
      const analysis::DiffNode &Node = Tree.Nodes[At];
      Table::Row &Row =
          Rows.Rows.emplace_back(makeRow(Node.Function, Node, true));
      Row.Indent.assign(2 * (Depth % MostLevels), ' ');
      if (Depth >= MostLevels)
        Row.Indent.insert(0, formatv("+{0} ", Depth - Depth % MostLevels));
      if (Node.IsCoarse)
        Row.Note = "[coarse]";
    }
    if (Rows.Rows.empty())
      return To.paragraph({{"No path changed."}});
    To.table(std::move(Rows));

    Omitted Rest;
    for (auto [I, Node] : enumerate(Tree.Nodes))
      if (!Chosen[I] && (Node.Old.Ran || Node.New.Ran))
        Rest.add(D.markOf(Node.Function, Node), D.self(Node));
    printOmitted("path", Rest);
    if (D.Profiles.Old->HasEstimatedPaths || D.Profiles.New->HasEstimatedPaths)
      To.paragraph({{"The paths are estimated from a call graph."}},
                   Ink::Faint);
  }

  void printLegend() {
    Sentence Text{{"Marks: "}, literal("-"), {" gone, "}, literal("+"),
                  {" new, "},  literal("!"), {" changed"}};
    if (HasHedged)
      Text.insert(Text.end(),
                  {{", "}, literal("~"), {" within the sampling error"}});
    Text.push_back({"."});
    To.paragraph(Text, Ink::Faint);
  }

  /// Those whose own figures changed, and not only their callees'.
  std::vector<Index> worthExplaining(ArrayRef<Index> Order) const {
    std::vector<Index> Ids;
    for (Index Id : Order) {
      const Tallies &T = D.Functions[Id];
      if (Ids.size() < Report.NumExplained && isCertain(D.markOf(Id)) &&
          (D.self(T).isSignificant() ||
           (Report.By == DiffOrder::Calls && Diff::calls(T).size())))
        Ids.push_back(Id);
    }
    return Ids;
  }

  DiffWriter &To;
  const DiffReport &Report;
  const Diff &D;
  const bool ShowsCalls;
  analysis::Sides<StringSet<>> Inlined;
  bool HasHedged = false;
};

} // namespace

void printDiff(DiffWriter &To, const DiffReport &Report) {
  DiffPrinter(To, Report).run();
}

void printDiffAlerts(DiffWriter &To, const DiffReport &Report) {
  printCaveats(To, Report);
  if (Report.Gate && Report.Gate->Is != Verdict::Passed)
    printVerdict(To, Report);
}

} // namespace footfall::report

// What was compared, the warnings, the totals, one table, and the reasons for
// its first rows. The gate's verdict is last, where a log ends.

#include "analysis/diff/DiffPaths.h"
#include "report/diff/DiffDetail.h"
#include "report/diff/DiffFigures.h"
#include "report/diff/DiffVerdicts.h"
#include "report/diff/DiffWriter.h"
#include "report/format/Units.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using footfall::analysis::BothSides;
using footfall::analysis::CallTree;
using footfall::analysis::Tallies;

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
        ShowsCalls(D.has(metric::Calls) && D.Of != metric::Calls) {
    for (Side S : BothSides)
      Inlined[S].insert(D.Both[S]->InlinedNames.begin(),
                        D.Both[S]->InlinedNames.end());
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
      printGate(To, Report, /*ShowsPasses=*/true);
    }
  }

private:
  void printSide(Side S) {
    const Profile &P = *D.Both[S];
    Sentence Text{{nameOf(S).str() + ": "}};
    if (!P.Sets.empty())
      Text.push_back(literal(P.Sets[0].Path));
    if (P.Sets.size() > 1)
      Text.push_back(
          {" and " + formatCount(P.Sets.size() - 1, "more profile")});
    if (P.LeftOut) {
      uint64_t Rest = (*P.LeftOut)[D.Of];
      Text.push_back(
          {formatv("; the filters left out {0} of the {1}",
                   Rest ? formatShare(Rest, Rest + D.whole(D.Of)[S]) : "none",
                   D.metric().Name)});
    }
    To.paragraph(Text);
    for (const std::string &Note : P.Notes)
      To.paragraph({{"Note: "}, literal(Note)}, Ink::Faint);
  }

  void printTotals() {
    DiffTable Rows{{"", "old", "new", "delta", "ratio"}, "total"};
    std::vector<MetricId> Shown{metric::Cycles, metric::Calls, metric::Time};
    std::vector<MetricId> Notable = analysis::notableMetrics(*D.Both.New);
    append_range(Notable, analysis::notableMetrics(*D.Both.Old));
    for (MetricId Of : D.Both.New->Metrics.others())
      if (is_contained(Notable, Of))
        Shown.push_back(Of);
    erase_if(Shown, [&](MetricId Of) { return Of == D.Of || !D.has(Of); });
    Shown.insert(Shown.begin(), D.Of);
    for (MetricId Of : Shown) {
      const Metric &M = D.Both.New->Metrics[Of];
      Change C = D.whole(Of);
      Table::Row Row{{sign(markOf(C))}, M.Name};
      append_range(Row.Figures, formatChange(M, C));
      if (C.Error)
        Row.Note = "[error " + formatValue(M, C.Error) + "]";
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
                   describePosition(*D.Both[shownSide(D.Both, Id)], F.Start)};
    auto Hedge = [&](const Change &C) {
      return markOf(C) == Mark::WithinError && isCertain(Is)
                 ? sign(Mark::WithinError)
                 : "";
    };
    append_range(Row.Figures, formatChange(D.metric(), Main));
    Row.Figures[3].insert(0, Hedge(Main));
    if (D.hasTotals())
      Row.Figures.push_back(Hedge(Other) +
                            formatDelta(D.metric(), Other.delta()));
    if (!D.knows(T, {D.Of}, {Id}))
      std::fill(Row.Figures.begin() + 1, Row.Figures.end(), "-");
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
    if (D.ran(Side::Old, Id) == D.ran(Side::New, Id))
      return "";
    Side Idle = D.ran(Side::Old, Id) ? Side::New : Side::Old;
    if (Inlined[Idle].contains(D.function(Id).Name))
      return ("[inlined in " + nameOf(Idle) + "]").str();
    const profile::Function *F = D.function(Idle, Id);
    return F && F->IsInstrumented && !D.Both[Idle]->LeftOut
               ? ("[not called in " + nameOf(Idle) + "]").str()
               : "";
  }

  void printFlat(ArrayRef<Index> Order) {
    bool ByTotal = Report.By.By.Over == Extent::Total;
    DiffTable Rows =
        ByTotal ? makeTable("total", "self") : makeTable("self", "total");
    Omitted Rest;
    for (Index Id : Order) {
      Mark Is = D.markOf(Id);
      if (Rows.Rows.size() < Report.Limit &&
          (Is != Mark::Same || Report.ShowsUnchanged))
        Rows.Rows.push_back(makeRow(Id, D.talliesOf(Id), ByTotal));
      else
        Rest.add(Is, D.self(D.talliesOf(Id)));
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
                               ? ", with " + describeDelta(D.metric(), Delta)
                               : "",
                           NumChanged + NumUnsure ? "--limit N or " : "")}},
                 Ink::Faint);
  }

  void printTree() {
    constexpr size_t MostLevels = 24;
    CallTree Tree(D.Both, CallTree::TopDown);
    std::vector<bool> Chosen = chooseChangedNodes(
        D, Tree, Report.By, Report.Limit, Report.ShowsUnchanged);
    DiffTable Rows = makeTable("total", "self");
    for (std::vector<std::pair<Index, size_t>> Stack{{0, 0}}; !Stack.empty();) {
      auto [At, Depth] = Stack.back();
      Stack.pop_back();
      std::vector<Index> Children;
      copy_if(Tree.children(At), std::back_inserter(Children),
              [&](Index I) -> bool { return Chosen[I]; });
      analysis::sortByRank(Children, [&](Index I) {
        return D.rankOf(Tree.talliesOf(I), Report.By);
      });
      for (Index Child : reverse(Children))
        Stack.emplace_back(Child, Depth + (At != 0));
      if (At == 0)
        continue;
      Table::Row &Row = Rows.Rows.emplace_back(
          makeRow(Tree[At].Function, Tree.talliesOf(At), true));
      Row.Indent.assign(2 * (Depth % MostLevels), ' ');
      if (Depth >= MostLevels)
        Row.Indent.insert(0, formatv("+{0} ", Depth - Depth % MostLevels));
      if (Tree.isMarkedCoarse(At))
        Row.Note = "[coarse]";
    }
    if (Rows.Rows.empty())
      return To.paragraph({{"No path changed."}});
    To.table(std::move(Rows));

    Omitted Rest;
    for (Index I = 1; I != Tree.size(); ++I)
      if (Tallies T = Tree.talliesOf(I);
          !Chosen[I] && (Diff::ran(T.Old) || Diff::ran(T.New)))
        Rest.add(D.markOf(Tree[I].Function, T), D.self(T));
    printOmitted("path", Rest);
    if (any_of(BothSides, [&](Side S) {
          return D.Both[S]->HasEstimatedPaths && !D.Both[S]->hasProbes();
        }))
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
      if (Ids.size() == Report.NumExplained)
        break;
      Tallies T = D.talliesOf(Id);
      if (isCertain(D.markOf(Id)) &&
          (D.self(T).isSignificant() ||
           (Report.By.By.Of == metric::Calls && Diff::calls(T).size())))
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
  if (Report.Gate)
    printGate(To, Report, /*ShowsPasses=*/false);
}

} // namespace footfall::report

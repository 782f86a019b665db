// Calls do not add up along a path, so a graph of calls has no totals.

#include "export/Drawing.h"
#include "analysis/graph/GraphTrim.h"
#include "export/Parts.h"
#include "names/ShortNames.h"
#include "report/format/Summary.h"
#include "report/format/Units.h"

using namespace llvm;
using namespace footfall::analysis;
using namespace footfall::report;

namespace footfall::exports {
namespace {

/// Graphviz refuses a string of over 16 KB, and an escape takes up to five
/// bytes.
constexpr size_t WidestName = 3000, NarrowName = 48;

class Artist {
public:
  Artist(const Profile &P, MetricId Of, size_t NumCostliest, bool FitsNames)
      : P(P), Of(Of), NameWidth(FitsNames ? NarrowName : WidestName),
        Figures(flatten(P)),
        Graph(trimGraph(P, Figures, buildCallGraph(P, Detail::ByFunction), Of,
                        NumCostliest)) {}

  Drawing run() const {
    Drawing Result{caption()};
    // Graphviz breaks cycles by a search from the first node, so callers have
    // to come first for the arrows to point down.
    std::vector<Index> Functions = Graph.Functions;
    sortByRank(Functions, [&](Index F) {
      return rankOf(Figures.Rows[F], {Of, Extent::Total});
    });
    for (Index F : Functions)
      Result.Nodes.push_back(node(F));
    for (const DrawnArc &A : Graph.Arcs)
      Result.Edges.push_back(edge(A));
    return Result;
  }

private:
  std::string amount(uint64_t Value) const {
    return formatValue(P.Metrics[Of], Value);
  }

  std::string withShare(uint64_t Value) const {
    return amount(Value) +
           (Value ? " (" + formatShare(Value, Graph.Whole) + ")" : "");
  }

  double shareOf(uint64_t Value) const {
    return std::min(1.0, static_cast<double>(Value) /
                             std::max(1.0, static_cast<double>(Graph.Whole)));
  }

  std::string caption() const {
    std::string Text = printable(programName(leadingSet(P))) + ": " +
                       printable(P.Metrics[Of].Name) + " " +
                       amount(Graph.Whole);
    size_t NumArcs =
        count_if(Graph.Arcs, [](const DrawnArc &A) { return !A.NumSkipped; });
    if (size_t NumDropped = Graph.AllFunctions - Graph.Functions.size();
        NumDropped || NumArcs != Graph.AllArcs)
      Text += "\nDropped " + formatCount(NumDropped) + " of " +
              formatCount(Graph.AllFunctions, "function") + ", with self " +
              withShare(Graph.Dropped) + ", and " +
              formatCount(Graph.AllArcs - NumArcs) + " of " +
              formatCount(Graph.AllArcs, "edge");
    if (P.LeftOut)
      Text += "\nFilters left out " + amount((*P.LeftOut)[Of]);
    if (P.HasEstimatedTotals && Of != metric::Calls &&
        (P.Metrics[Of].IsExact || !P.HasSampledPaths))
      Text += "\nTotals are estimated";
    if (!P.isComplete())
      Text += "\nThe profile is incomplete";
    return Text;
  }

  Drawing::Node node(Index Which) const {
    const profile::Function &F = P.Functions[Which];
    const FlatRow &Row = Figures.Rows[Which];
    uint64_t Self = Row.Self[Of], Total = Row.Total[Of];
    auto Knows = [&](Column C) {
      return figureOf(P, Row, C, {Which}).isKnown();
    };
    std::string Label = printable(fitName(F.label(), NameWidth));
    if (Of != metric::Calls && Knows({Of}))
      Label += "\nself " + withShare(Self);
    if (Of != metric::Calls && Knows({Of, Extent::Total}) && Total != Self)
      Label += "\ntotal " + withShare(Total);
    if (Knows({metric::Calls}))
      Label += "\n" + formatCount(Row.calls(), "call");
    if (Row.IsRecursive)
      Label += "\nrecursive";
    std::string Tooltip = fitName(F.Name, WidestName);
    if (F.Start.File != None)
      Tooltip += " at " + describePosition(P, F.Start);
    return {Which, Label, printable(Tooltip), shareOf(Self)};
  }

  Drawing::Edge edge(const DrawnArc &A) const {
    uint64_t Value = figureOf(P, A.figures(), {Of, Extent::Total}, A.owner())
                         .known()
                         .value_or(0);
    std::string Label = Of != metric::Calls && Value ? amount(Value) : "";
    auto AddLine = [&](const std::string &Line) {
      Label += (Label.empty() ? "" : "\n") + Line;
    };
    if (A.NumSkipped)
      AddLine("through " + formatCount(A.NumSkipped, "function"));
    else if (figureOf(P, A.figures(), {metric::Calls}, A.owner()).isKnown())
      AddLine(formatCount(A.calls(), "call"));
    return {A.Caller, A.Callee, Label, shareOf(Value), A.NumSkipped != 0};
  }

  const Profile &P;
  MetricId Of;
  size_t NameWidth;
  Flat Figures;
  TrimmedGraph Graph;
};

} // namespace

Drawing draw(const Profile &P, MetricId Of, size_t NumCostliest,
             bool FitsNames) {
  return Artist(P, Of, NumCostliest, FitsNames).run();
}

std::string quoteLabel(StringRef Text,
                       ArrayRef<std::pair<char, StringRef>> Others) {
  std::string Result = "\"";
  for (char C : Text) {
    const auto *Other =
        find_if(Others, [&](auto Each) { return Each.first == C; });
    Result += Other != Others.end() ? Other->second
              : C == '\n'           ? "\\n"
              : C == '"'            ? "\\\""
                                    : StringRef(&C, 1);
  }
  return Result + '"';
}

} // namespace footfall::exports

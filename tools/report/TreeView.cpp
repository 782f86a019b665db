// The call tree, top down. When it has to be trimmed, it keeps the costliest
// nodes wherever they are, so the hot paths show to their ends.

#include "analysis/Tree.h"
#include "report/Units.h"
#include "report/Views.h"

#include "llvm/Support/FormatVariadic.h"

#include <queue>

using namespace llvm;
using footfall::analysis::TreeNode;

namespace footfall::report {
namespace {

std::vector<bool> chooseNodes(ArrayRef<TreeNode> Nodes,
                              const ListOptions &Options) {
  std::vector<bool> Chosen(Nodes.size());
  auto IsWorse = [&](Index A, Index B) {
    return analysis::ranksAbove(Nodes[B], Nodes[A], Options.By);
  };
  std::priority_queue<Index, std::vector<Index>, decltype(IsWorse)> Frontier(
      IsWorse, Nodes.front().Children);
  for (size_t Left = Options.Limit; Left && !Frontier.empty(); --Left) {
    Index Best = Frontier.top();
    Frontier.pop();
    Chosen[Best] = true;
    for (Index Child : Nodes[Best].Children)
      Frontier.push(Child);
  }
  return Chosen;
}

/// A deep tree would leave no room for names, so depth wraps round, and says
/// so.
std::string indentFor(size_t Depth, size_t Width) {
  constexpr size_t FiguresAndName = 66;
  size_t Levels =
      std::clamp<size_t>((Width - std::min(Width, FiguresAndName)) / 2, 8, 50);
  std::string Indent(2 * (Depth % Levels), ' ');
  return Depth < Levels ? Indent
                        : formatv("+{0} {1}", Depth - Depth % Levels, Indent);
}

} // namespace

void printTree(const Page &To, const Profile &P, const ListOptions &Options) {
  Flat Totals = analysis::flatten(P);
  printSummary(To, P, Totals);
  std::vector<TreeNode> Nodes = analysis::buildTree(P, Options.By);
  std::vector<bool> Chosen = chooseNodes(Nodes, Options);

  std::vector<std::string> Titles{"total%", "total", "self", "calls"};
  if (P.HasCycles)
    Titles.emplace_back("cycles");
  Table List(Titles, "function");
  List.offerColumn("total%");
  uint64_t AllNs = Totals.Total.timeNs(), HiddenNs = AllNs;
  size_t NumHidden = Nodes.size() - 1;
  std::vector<std::pair<Index, size_t>> Stack;
  auto PushChildren = [&](const TreeNode &Node, size_t Depth) {
    for (Index Child : reverse(Node.Children))
      if (Chosen[Child])
        Stack.emplace_back(Child, Depth);
  };
  for (PushChildren(Nodes.front(), 0); !Stack.empty(); --NumHidden) {
    auto [I, Depth] = Stack.back();
    Stack.pop_back();
    const TreeNode &Node = Nodes[I];
    PushChildren(Node, Depth + 1);

    Table::Row Row = rowFor(P, Node.Function, Node.IsRecursive);
    Row.Figures = {formatShare(Node.Total.timeNs(), AllNs),
                   formatSampledTime(Node.Total.timeNs(), Node.Total.Samples),
                   formatSampledTime(Node.Self.timeNs(), Node.Self.Samples),
                   formatCount(Node.Calls),
                   formatCycles(P.Functions[Node.Function], Node.Total)};
    if (Node.IsCoarse)
      Row.Note = "[coarse]";
    Row.Indent = indentFor(Depth, To.Width);
    Row.Colour = heatOf(Node.Self.timeNs(), AllNs);
    List.add(std::move(Row));
    HiddenNs -= Node.Self.timeNs();
  }
  List.print(To);

  if (NumHidden)
    To.paragraph(formatv("{0} with {1} of the time not shown; use --limit N or "
                         "--all.",
                         formatCount(NumHidden, "more path"),
                         HiddenNs ? formatShare(HiddenNs, AllNs) : "none"),
                 Ink::Faint);
  printLegend(To, P, &List);
}

} // namespace footfall::report

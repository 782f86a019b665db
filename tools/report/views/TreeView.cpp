// The call tree, top down or bottom up.

#include "analysis/tree/TreeTrim.h"
#include "report/format/Columns.h"
#include "report/views/Views.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace footfall::report {
namespace {

using analysis::TreeNode;
using analysis::TrimmedTree;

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

void addRows(Table &List, const TrimmedTree &Tree, size_t Width,
             function_ref<Table::Row(const TreeNode &)> Describe) {
  std::vector<std::pair<Index, size_t>> Stack;
  auto PushChildren = [&](const TreeNode &Node, size_t Depth) {
    for (Index Child : reverse(Node.Children))
      if (Tree.IsShown[Child])
        Stack.emplace_back(Child, Depth);
  };
  for (PushChildren(Tree.Nodes.front(), 0); !Stack.empty();) {
    auto [I, Depth] = Stack.back();
    Stack.pop_back();
    PushChildren(Tree.Nodes[I], Depth + 1);
    Table::Row Row = Describe(Tree.Nodes[I]);
    if (Tree.Nodes[I].IsCoarse)
      Row.Note = "[coarse]";
    Row.Indent = indentFor(Depth, Width);
    List.add(std::move(Row));
  }
}

} // namespace

void printTree(const Page &To, const Profile &P, const ListOptions &Options) {
  Flat Totals = analysis::flatten(P);
  printSummary(To, P, Totals);
  TrimmedTree Tree = analysis::trimTopDown(P, Options.By, Options.Limit);
  Columns Layout(P, Totals, Options.By, Columns::Lead::Total,
                 /*AreOfPaths=*/true);
  Table List = Layout.makeTable("function");
  addRows(List, Tree, To.Width, [&](const TreeNode &Node) {
    Table::Row Row = rowFor(P, Node.Function, Node.IsRecursive);
    Layout.fill(Row, Node, Node.Function);
    return Row;
  });
  List.print(To);

  uint64_t NumHidden = 0, Hidden = 0;
  std::vector<bool> IsListed = analysis::findListedPaths(P, Tree.Nodes);
  for (size_t I = 1; I != Tree.Nodes.size(); ++I)
    if (IsListed[I] && !Tree.IsShown[I]) {
      ++NumHidden;
      Hidden += mainValue(P, Tree.Nodes[I].Self);
    }
  Layout.sayNotShown(To, NumHidden, "path", Hidden, "--limit N or --all");
  printLegend(To, P, &List);
}

void printBottomUp(const Page &To, const Profile &P,
                   const ListOptions &Options) {
  Flat Totals = analysis::flatten(P);
  printSummary(To, P, Totals);
  TrimmedTree Tree = analysis::trimBottomUp(
      P, analysis::resolveOrder(P, Options.By), Options.Limit);
  Columns Whole(P, Totals, Options.By, Columns::Lead::Self);
  Columns ByPath(P, Totals, Options.By, Columns::Lead::Self,
                 /*AreOfPaths=*/true);
  Table List = Whole.makeTable("function, and its callers");
  // A branch's figures are all those of the function at its top.
  Index Top = None;
  uint64_t Hidden = mainValue(P, Tree.Nodes.front().Self);
  addRows(List, Tree, To.Width, [&](const TreeNode &Node) {
    Table::Row Row =
        rowFor(P, Node.Function, Totals.Rows[Node.Function].IsRecursive);
    if (Node.Parent == 0) {
      Top = Node.Function;
      Hidden -= mainValue(P, Node.Self);
      Whole.fill(Row, Totals.Rows[Top], Top);
    } else {
      ByPath.fill(Row, Node, Top);
      Row.Colour = Ink::Plain;
    }
    if (Tree.IsCut[&Node - Tree.Nodes.data()])
      Row.Note += Row.Note.empty() ? "[+]" : " [+]";
    return Row;
  });
  List.print(To);

  Whole.sayNotShown(To,
                    Totals.sorted(P, Options.By).size() -
                        Tree.Nodes.front().Children.size(),
                    "function", Hidden, "--limit N or --all");
  if (List.hasNote("[+]"))
    To.paragraph("[+]: it has more callers; choose one function with --filter.",
                 Ink::Faint);
  printLegend(To, P, &List);
}

} // namespace footfall::report

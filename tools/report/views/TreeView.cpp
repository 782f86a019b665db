// The call tree, top down or bottom up.

#include "analysis/tree/TreeTrim.h"
#include "report/format/Columns.h"
#include "report/views/Views.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace footfall::report {
namespace {

using analysis::CallTree;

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

void print(const Page &To, const Profile &P, const ListOptions &Options,
           CallTree::Shape Form) {
  bool IsBottomUp = Form == CallTree::BottomUp;
  Flat Totals = analysis::flatten(P);
  printSummary(To, P, Totals);
  CallTree Tree(P, Form);
  analysis::TrimmedTree Shown = trimTree(Tree, Options.By, Options.Limit);
  Columns Layout(P, Totals, Options.By,
                 IsBottomUp ? Columns::Lead::Self : Columns::Lead::Total);
  Table List =
      Layout.makeTable(IsBottomUp ? "function, and its callers" : "function");
  for (auto [Node, Parent, Depth, IsCut] : Shown.Rows) {
    Index F = Tree[Node].Function;
    Table::Row Row = rowFor(
        P, F, IsBottomUp ? Totals.Rows[F].IsRecursive : Tree.isRecursive(Node));
    Layout.fill(Row, Tree.figuresOf(Node), Tree.ownerOf(Node));
    if (IsBottomUp && Depth)
      Row.Colour = Ink::Plain;
    if (Tree.isMarkedCoarse(Node))
      Row.Note = "[coarse]";
    else if (IsBottomUp && IsCut)
      Row.Note += Row.Note.empty() ? "[+]" : " [+]";
    Row.Indent = indentFor(Depth, To.Width);
    List.add(std::move(Row));
  }
  List.print(To);

  Layout.sayNotShown(To, Shown.NumHidden, IsBottomUp ? "function" : "path",
                     Shown.Hidden, "--limit N or --all");
  if (List.hasNote("[+]"))
    To.paragraph("[+]: it has more callers; choose one function with --filter.",
                 Ink::Faint);
  printLegend(To, P, &List);
}

} // namespace

void printTree(const Page &To, const Profile &P, const ListOptions &Options) {
  print(To, P, Options, CallTree::TopDown);
}

void printBottomUp(const Page &To, const Profile &P,
                   const ListOptions &Options) {
  print(To, P, Options, CallTree::BottomUp);
}

} // namespace footfall::report

// The call graph: the paths to the costliest functions, and then the user's
// expansions and collapses, one after another.

#include "viewer/answers/Captions.h"
#include "viewer/answers/Layout.h"
#include "viewer/answers/Reply.h"

#include <cmath>

using namespace llvm;
using footfall::analysis::Arc;
using footfall::analysis::DrawnArc;

namespace footfall::viewer {
namespace {

constexpr size_t ArcsInStep = 8, MostNodes = 300;
/// In pixels, for the sizes in the page's style sheet.
constexpr double LetterWidth = 7.25, Padding = 16, NodeHeight = 38;
constexpr double VariantLetterWidth = 6.05, VariantHeight = 12;

class Drawing {
public:
  Drawing(Slice &Of, MetricId By)
      : By(By), All(Of.arcs(analysis::Detail::ByFunction)) {
    const analysis::TrimmedGraph &Start = Of.trimmedGraph(By);
    NumFunctions = Start.AllFunctions;
    Nodes.insert(Start.Functions.begin(), Start.Functions.end());
    for (const DrawnArc &A : Start.Arcs)
      Arcs[{A.Caller, A.Callee}] = A;
  }

  SetVector<Index> Nodes;
  std::map<std::pair<Index, Index>, DrawnArc> Arcs;
  size_t NumFunctions;

  /// Calls \p Visit with each arc between functions that is not drawn.
  template <typename Visitor>
  void forEachHidden(function_ref<bool(const Arc &)> IsWanted,
                     Visitor Visit) const {
    for (const Arc &A : All)
      if (A.Caller != None && IsWanted(A))
        if (auto It = Arcs.find({A.Caller, A.Callee});
            It == Arcs.end() || It->second.NumSkipped)
          Visit(A);
  }

  /// Adds the heaviest of the hidden arcs whose \p End is \p Function.
  void expand(Index Function, Index Arc::*End) {
    std::vector<Arc> Hidden;
    forEachHidden([&](const Arc &A) { return A.*End == Function; },
                  [&](const Arc &A) { Hidden.push_back(A); });
    analysis::sortByRank(Hidden, [&](const Arc &A) { return A.rank(By); });
    Nodes.insert(Function);
    for (const Arc &A : ArrayRef(Hidden).take_front(ArcsInStep)) {
      Nodes.insert(A.Caller);
      Nodes.insert(A.Callee);
      Arcs[{A.Caller, A.Callee}] = {A};
    }
  }

  /// Takes away its arcs, and the functions that only they led to.
  void collapse(Index Function) {
    SetVector<Index> Below = reachableFrom({Function});
    std::erase_if(Arcs, [&](auto &A) { return A.first.first == Function; });
    std::vector<Index> Others{Function};
    copy_if(Nodes, std::back_inserter(Others),
            [&](Index F) { return !Below.contains(F); });
    SetVector<Index> Kept = reachableFrom(Others);
    Nodes.remove_if([&](Index F) { return !Kept.contains(F); });
    std::erase_if(Arcs, [&](auto &A) { return !Kept.contains(A.first.first); });
  }

private:
  SetVector<Index> reachableFrom(ArrayRef<Index> Starts) const {
    SetVector<Index> Found(Starts.begin(), Starts.end());
    for (size_t I = 0; I != Found.size(); ++I)
      for (auto It = Arcs.lower_bound({Found[I], 0});
           It != Arcs.end() && It->first.first == Found[I]; ++It)
        Found.insert(It->first.second);
    return Found;
  }

  MetricId By;
  ArrayRef<Arc> All;
};

Error takeSteps(Reply &R, Drawing &Graph) {
  for (StringRef Step : R.Q.list("step")) {
    auto [Verb, Target] = Step.split(':');
    Expected<Index> Id = R.Of.Functions.find(Target);
    if (!Id)
      return Id.takeError();
    // A filter may have taken it away since.
    if (!R.Shown.Slices.New->flat().Rows[*Id].Ran)
      continue;
    if (Verb == "collapse")
      Graph.collapse(*Id);
    else if (Graph.Nodes.size() < MostNodes)
      Graph.expand(*Id, Verb == "callers" ? &Arc::Callee : &Arc::Caller);
  }
  return Error::success();
}

Expected<Layout> place(Reply &R, const Drawing &Graph,
                       ArrayRef<Caption> Captions) {
  Layout Placed;
  DenseMap<Index, size_t> BoxOf;
  for (auto [F, Text] : zip_equal(Graph.Nodes, Captions)) {
    BoxOf[F] = Placed.Boxes.size();
    double Width = std::max(Text.NumLetters * LetterWidth,
                            Text.Variant.size() * VariantLetterWidth);
    Placed.Boxes.push_back(
        {{Width + Padding,
          NodeHeight + (Text.Variant.empty() ? 0 : VariantHeight)}});
  }
  const analysis::Flat &Sum = R.Shown.Slices.New->flat();
  double Whole = 1 + Sum.Total[R.By];
  for (const DrawnArc &A : make_second_range(Graph.Arcs))
    Placed.Arrows.push_back({BoxOf[A.Caller], BoxOf[A.Callee],
                             std::min(1.0, A.Total[R.By] / Whole)});
  if (Error E = layOut(Placed))
    return E;
  return Placed;
}

Tallies talliesOf(Reply &R, const DrawnArc &A) {
  Tallies Both{{{}, A.figures()}};
  if (!R.Shown.compares())
    return Both;
  // A path through skipped functions has the figures of one of its arcs.
  for (const Arc &Old :
       arcsFrom(R.Shown.Slices.Old->arcs(analysis::Detail::ByFunction),
                A.FiguresOf.first))
    if (Old.Callee == A.FiguresOf.second)
      Both.Old = Old.figures();
  return Both;
}

void writePoints(Reply &R, StringRef Name, ArrayRef<Point> Points) {
  R.Out.attributeArray(Name, [&] {
    for (Point Each : Points) {
      R.Out.value(std::lround(Each.X));
      R.Out.value(std::lround(Each.Y));
    }
  });
}

} // namespace

Error answerGraph(Reply &R) {
  if (Error E = R.requireTotals())
    return E;
  Drawing Graph(*R.Shown.Slices.New, R.By);
  if (Error E = takeSteps(R, Graph))
    return E;
  if (Graph.Nodes.empty())
    return createStringError("No function has any " +
                             R.Shown.profile().Metrics[R.By].Name +
                             ", so there is no graph. Choose another figure.");
  std::vector<Caption> Captions = chooseCaptions(R, Graph.Nodes.getArrayRef());
  Expected<Layout> Placed = place(R, Graph, Captions);
  if (!Placed)
    return Placed.takeError();

  std::vector<bool> IsDrawn(R.Of.Functions.size());
  for (Index F : Graph.Nodes)
    IsDrawn[F] = true;
  DenseMap<Index, size_t> HiddenCallers, HiddenCallees;
  Graph.forEachHidden(
      [&](const Arc &A) { return IsDrawn[A.Caller] || IsDrawn[A.Callee]; },
      [&](const Arc &A) {
        ++HiddenCallees[A.Caller];
        ++HiddenCallers[A.Callee];
      });

  R.Out.attribute("width", std::lround(Placed->Size.X));
  R.Out.attribute("height", std::lround(Placed->Size.Y));
  R.Out.attribute("numFunctions", Graph.NumFunctions);
  R.objects("nodes", zip_equal(Graph.Nodes, Placed->Boxes, Captions),
            [&](auto Node) {
              auto [F, Box, Text] = Node;
              R.Out.attribute("id", R.mention(F));
              if (!Text.Variant.empty())
                R.text("variant", Text.Variant);
              writePoints(R, "box", {Box.Centre, Box.Size});
              R.Out.attribute("hiddenCallers", HiddenCallers.lookup(F));
              R.Out.attribute("hiddenCallees", HiddenCallees.lookup(F));
              R.costs(R.talliesOf(F), {F});
            });
  R.objects("edges", zip_equal(Graph.Arcs, Placed->Arrows), [&](auto Edge) {
    const DrawnArc &A = std::get<0>(Edge).second;
    R.Out.attribute("from", R.mention(A.Caller));
    R.Out.attribute("to", R.mention(A.Callee));
    R.Out.attribute("skipped", A.NumSkipped);
    writePoints(R, "points", std::get<1>(Edge).Curve);
    R.costs(talliesOf(R, A), A.owner());
  });
  return Error::success();
}

} // namespace footfall::viewer

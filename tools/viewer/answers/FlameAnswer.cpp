// The boxes of a flame graph that are wide enough to see. Only those are ever
// expanded, so the cost follows the width of the window and not the profile.

#include "viewer/answers/Outline.h"

#include <queue>

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr uint64_t UsualColumns = 2000, MostColumns = 20'000;
/// A deep tree has this many even at one for each column and level.
constexpr size_t MostBoxes = 40'000;

struct Box {
  Entry Of;
  uint32_t Depth;
  Sides<uint64_t> Total;
  uint64_t Self;

  uint64_t width() const { return Total.Old + Total.New; }
};

/// The cost of the stacks that have one of the functions.
uint64_t sumMatches(Reply &R, const std::vector<bool> &Matches) {
  const Profile &P = R.Shown.profile();
  uint64_t Sum = 0;
  for (Index I = 0; I != P.Contexts.size();) {
    const profile::Context &C = P.Contexts[I];
    if (C.Function == None || !Matches[C.Function]) {
      ++I;
      continue;
    }
    Sum += P.total(I)[R.By];
    I = C.End;
  }
  return Sum;
}

} // namespace

Error answerFlame(Reply &R) {
  if (Error E = R.requireTotals())
    return E;
  bool IsUp = R.Q.text("kind") == "up";
  Outline Tree(R, IsUp ? RowKind::Up : RowKind::Down);
  // Upwards, only a function's own cost divides among its callers.
  Column Width{R.By, IsUp ? Extent::Self : Extent::Total};
  auto Measure = [&](const Entry &E, uint32_t Depth) {
    Tallies Both = Tree.talliesOf(E);
    return Box{
        E, Depth, {Both.Old[Width], Both.New[Width]}, Both.New.Self[R.By]};
  };

  std::vector<Box> Boxes;
  for (const Entry &E : Tree.follow(R.Q.text("path")))
    Boxes.push_back(Measure(E, Boxes.size()));
  size_t ZoomDepth = Boxes.size() - 1;
  uint64_t Least = std::max<uint64_t>(
      1, Boxes.back().width() /
             std::max<uint64_t>(
                 1, R.Q.number("columns", UsualColumns, MostColumns)));

  // The widest first, so that the limit drops only the narrowest.
  std::vector<std::vector<Index>> Children(Boxes.size());
  std::priority_queue<std::pair<uint64_t, Index>> Waiting;
  Waiting.emplace(0, ZoomDepth);
  while (!Waiting.empty() && Boxes.size() < MostBoxes) {
    Index Parent = Waiting.top().second;
    Waiting.pop();
    for (const Entry &E : Tree.children(Boxes[Parent].Of))
      if (Box Child = Measure(E, Boxes[Parent].Depth + 1);
          Child.width() >= Least) {
        Children[Parent].push_back(Boxes.size());
        Waiting.emplace(Child.width(), Boxes.size());
        Boxes.push_back(Child);
        Children.emplace_back();
      }
  }

  R.Out.attribute("zoomDepth", ZoomDepth);
  R.Out.attributeArray("boxes", [&] {
    std::vector<Index> Stack;
    for (size_t Depth = ZoomDepth + 1; Depth--;)
      Stack.push_back(Depth);
    while (!Stack.empty()) {
      Index At = Stack.back();
      Stack.pop_back();
      const Box &Each = Boxes[At];
      R.Out.array([&] {
        R.Out.value(Each.Of.Function == None ? ""
                                             : R.mention(Each.Of.Function));
        for (uint64_t Value : {uint64_t{Each.Depth}, Each.Total.New, Each.Self})
          R.Out.value(Value);
        R.Out.value(Tree.isCoarse(Each.Of) ? spell(Tree.keyOf(Each.Of)) : "");
        if (!R.Shown.compares())
          return;
        R.Out.value(Each.Total.Old);
        R.Out.value(isByChance(R.changeOf(Tree.talliesOf(Each.Of), Width)));
      });
      sort(Children[At], [&](Index A, Index B) {
        return std::pair(Boxes[A].width(), B) < std::pair(Boxes[B].width(), A);
      });
      append_range(Stack, Children[At]);
    }
  });
  if (StringRef Text = R.Q.text("text"); !Text.empty()) {
    std::vector<bool> Matches =
        analysis::Search(Text).matchAll(R.Shown.profile());
    R.Out.attribute("matched", sumMatches(R, Matches));
    R.Out.attributeArray("matches", [&] {
      for (Index F : R.Mentioned)
        if (Matches[F])
          R.Out.value(spell(R.Of.Functions.keyOf(F)));
    });
  }
  return Error::success();
}

} // namespace footfall::viewer

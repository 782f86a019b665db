// A loop's head is a block that a depth-first search comes back to. Its body is
// what leads back there, among the blocks that the search found below the head.
// Addresses will not do: compilers put unlikely code last, and it jumps back
// too.

#include "rewrite/analyse/LoopDepths.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

/// When the search entered a block, and when it left.
struct Span {
  uint32_t Enter = 0, Leave = 0;
  bool holds(Span Other) const {
    return Enter <= Other.Enter && Other.Leave <= Leave;
  }
};

std::vector<Span> search(ArrayRef<Block> Blocks) {
  std::vector<Span> Spans(Blocks.size());
  uint32_t Clock = 0;
  for (Index Root = 0; Root != Blocks.size(); ++Root)
    for (SmallVector<Index> Stack{Root}; !Stack.empty();) {
      Span &Here = Spans[Stack.back()];
      const Block &B = Blocks[Stack.back()];
      Here.Enter = Here.Enter ? Here.Enter : ++Clock;
      auto IsNew = [&](Index To) { return To != None && !Spans[To].Enter; };
      if (IsNew(B.Next) || IsNew(B.Taken)) {
        Stack.push_back(IsNew(B.Next) ? B.Next : B.Taken);
      } else {
        Here.Leave = Here.Leave ? Here.Leave : ++Clock;
        Stack.pop_back();
      }
    }
  return Spans;
}

} // namespace

Predecessors findPredecessors(ArrayRef<Block> Blocks) {
  Predecessors Sources(Blocks.size());
  for (auto [From, B] : enumerate(Blocks))
    for (Index To : {B.Next, B.Taken})
      if (To != None)
        Sources[To].push_back(From);
  return Sources;
}

std::vector<unsigned> loopDepths(ArrayRef<Block> Blocks) {
  Predecessors Sources = findPredecessors(Blocks);
  std::vector<Span> Spans = search(Blocks);
  std::vector<unsigned> Depths(Blocks.size());
  std::vector<Index> LastHead(Blocks.size(), None);
  for (Index Head = 0; Head != Blocks.size(); ++Head)
    for (SmallVector<Index, 2> Pending = Sources[Head]; !Pending.empty();) {
      Index B = Pending.pop_back_val();
      if (!Spans[Head].holds(Spans[B]) ||
          std::exchange(LastHead[B], Head) == Head)
        continue;
      ++Depths[B];
      if (B != Head)
        append_range(Pending, Sources[B]);
    }
  return Depths;
}

} // namespace footfall::rewrite

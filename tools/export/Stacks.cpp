// Contexts with the same path of functions become one node. Nothing recurses,
// so a stack may be any depth.

#include "export/Stacks.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;
using namespace footfall::profile;
using footfall::analysis::Figure;

namespace footfall::exports {

std::vector<uint64_t> ownValues(const Profile &P, Figure Of) {
  // Where a frame was live at a save, a context's cycles can be negative. No
  // reader takes that, so the function's other contexts make up for it.
  std::vector<uint64_t> Debts(P.Functions.size());
  if (Of == Figure::Cycles)
    for (const Context &C : P.Contexts)
      if (C.Function != None)
        Debts[C.Function] += C.Self.cycles() - C.Self.RawCycles;

  std::vector<uint64_t> Values(P.Contexts.size());
  for (auto [C, Value] : zip_equal(P.Contexts, Values)) {
    if (C.Function == None)
      continue;
    Value = analysis::valueOf(Of, C.Self, C.Calls);
    uint64_t Paid = std::min(Value, Debts[C.Function]);
    Value -= Paid;
    Debts[C.Function] -= Paid;
  }
  return Values;
}

std::vector<std::vector<Frame>>
listStacks(const Profile &P, const Partition &Threads, Figure Of) {
  struct Node {
    Index Function = None, Child = None, Sibling = None;
    uint64_t Self = 0;
  };
  std::vector<uint64_t> Values = ownValues(P, Of);
  std::vector<bool> HasWeight(P.Contexts.size());
  for (size_t I = P.Contexts.size(); I-- != 0;)
    if ((HasWeight[I] = HasWeight[I] || Values[I]) &&
        P.Contexts[I].Parent != None)
      HasWeight[P.Contexts[I].Parent] = true;

  // The first ones are the parts' roots.
  std::vector<Node> Nodes(Threads.Parts.size());
  std::vector<Index> NodeOf(P.Contexts.size());
  DenseMap<std::pair<Index, Index>, Index> Known(count(HasWeight, true));
  for (auto [I, C] : enumerate(P.Contexts)) {
    if (C.Function == None) {
      NodeOf[I] = Threads.PartOf[C.Thread];
    } else if (HasWeight[I]) {
      Index Parent = NodeOf[C.Parent];
      auto [It, IsNew] = Known.try_emplace({Parent, C.Function}, Nodes.size());
      if (IsNew)
        Nodes.push_back(
            {C.Function, None, std::exchange(Nodes[Parent].Child, It->second)});
      Nodes[NodeOf[I] = It->second].Self += Values[I];
    }
  }

  std::vector<std::vector<Frame>> Result(Threads.Parts.size());
  std::vector<std::pair<Index, uint32_t>> Waiting;
  auto PushChildren = [&](Index Parent, uint32_t Depth) {
    for (Index N = Nodes[Parent].Child; N != None; N = Nodes[N].Sibling)
      Waiting.emplace_back(N, Depth);
  };
  for (auto [Root, Frames] : enumerate(Result))
    for (PushChildren(Root, 0); !Waiting.empty();) {
      auto [N, Depth] = Waiting.back();
      Waiting.pop_back();
      Frames.push_back({Nodes[N].Function, Depth, Nodes[N].Self});
      PushChildren(N, Depth + 1);
    }
  return Result;
}

} // namespace footfall::exports

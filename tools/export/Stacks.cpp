// Walks the call tree. Nothing recurses, so a stack may be any depth.

#include "export/Stacks.h"
#include "analysis/tree/CallTree.h"

using namespace llvm;
using namespace footfall::profile;

namespace footfall::exports {

std::vector<uint64_t> ownValues(const Profile &P, MetricId Of) {
  // Where a frame was live at a save, a context's cycles can be negative. No
  // reader takes that, so the function's other contexts make up for it.
  std::vector<uint64_t> Debts(P.Functions.size());
  for (auto [I, C] : enumerate(P.Contexts))
    if (C.Function != None)
      Debts[C.Function] += P.self(I)[Of] - P.self(I).raw(Of);

  std::vector<uint64_t> Own(P.Contexts.size());
  for (auto [I, C, Value] : enumerate(P.Contexts, Own)) {
    if (C.Function == None)
      continue;
    Value = P.self(I)[Of];
    uint64_t Paid = std::min(Value, Debts[C.Function]);
    Value -= Paid;
    Debts[C.Function] -= Paid;
  }
  return Own;
}

std::vector<std::vector<Frame>>
listStacks(const Profile &P, const Partition &Threads, MetricId Of) {
  std::vector<uint64_t> Own = ownValues(P, Of);
  std::vector<bool> HasWeight(P.Contexts.size());
  for (size_t I = P.Contexts.size(); I-- != 0;)
    if ((HasWeight[I] = HasWeight[I] || Own[I]) && P.Contexts[I].Parent != None)
      HasWeight[P.Contexts[I].Parent] = true;
  std::vector<std::vector<Index>> Tops(Threads.Parts.size());
  for (Index Top = 0; Top != P.Contexts.size(); Top = P.Contexts[Top].End)
    Tops[Threads.PartOf[P.Contexts[Top].Thread]].push_back(Top);

  analysis::CallTree Tree(P, analysis::CallTree::Stacks);
  std::vector<std::vector<Frame>> Result(Threads.Parts.size());
  std::vector<std::pair<Index, uint32_t>> Waiting;
  auto PushChildren = [&](Index Parent, uint32_t Depth) {
    for (Index Child : reverse(Tree.children(Parent)))
      Waiting.emplace_back(Child, Depth);
  };
  for (auto [Roots, Frames] : zip_equal(Tops, Result))
    for (PushChildren(Tree.addRoot(Roots), 0); !Waiting.empty();) {
      auto [Node, Depth] = Waiting.back();
      Waiting.pop_back();
      Frame Top{Tree[Node].Function, Depth, 0};
      bool IsWanted = false;
      Tree.forEachContext(Node, [&](analysis::Side, Index I) {
        Top.Self += Own[I];
        IsWanted |= HasWeight[I];
      });
      if (!IsWanted)
        continue;
      Frames.push_back(Top);
      PushChildren(Node, Depth + 1);
    }
  return Result;
}

} // namespace footfall::exports

// An edge's counter lives in the function's node, so each calling context has
// its own line counts and cycles.

#include "probes/EdgeProbes.h"
#include "x86_64/ProbeBuilder.h"

#include "footfall/abi/ProbeABI.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace footfall::pass {
namespace {

Instruction *placeOn(const FlowEdge &Edge) {
  if (Edge.Kind == file::EdgeKind::Code)
    return Edge.Last;
  Instruction *Jump = Edge.FromBlock->getTerminator();
  if (Edge.FromBlock->getUniqueSuccessor())
    return Jump;
  if (Edge.ToBlock->getUniquePredecessor())
    return &*Edge.ToBlock->getFirstInsertionPt();
  return SplitKnownCriticalEdge(
             Jump, GetSuccessorNumber(Edge.FromBlock, Edge.ToBlock),
             CriticalEdgeSplittingOptions().setMergeIdenticalEdges())
      ->getTerminator();
}

} // namespace

std::vector<Instruction *> placeCounters(const FunctionPlan &Plan) {
  std::vector<Instruction *> Places;
  for (const FlowEdge &Edge : Plan.Edges)
    if (Edge.Source == file::EdgeSource::Counter)
      Places.push_back(placeOn(Edge));
  return Places;
}

void insertCounters(ArrayRef<Instruction *> Places, Value *Node) {
  for (auto [Index, Place] : enumerate(Places))
    ProbeBuilder(Place).increment(Node, abi::counterOffset(Index));
}

} // namespace footfall::pass

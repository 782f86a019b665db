// Builds a function's flow graph and picks its counters.
//
// Each basic block is cut after every call, and each piece is an edge. Counters
// go on the edges off a spanning tree.
//
// Any call can fail to return, return twice, or still be running when the
// profile is saved. So each cut has a jump to the outside, which takes up the
// difference. That would cost a counter for each call, but the piece that ends
// in a call already has one: the call site's.
//
// Edges that cannot be split (to a landing pad, or from a computed or asm goto)
// are routed through the outside too. All the edges that cannot hold a counter
// then form a star around one vertex, so the tree can always take them.

#include "plan/FlowGraph.h"
#include "instrument/SpanningTree.h"
#include "plan/CallSites.h"
#include "plan/Plumbing.h"

#include "instrument/compat/LLVMVersions.h"

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using footfall::file::EdgeKind;
using footfall::file::EdgeSource;
using footfall::file::Outside;
using footfall::instrument::CannotCount;

namespace footfall::pass {
namespace {

/// A counter that needs a block of its own also costs a jump.
constexpr double SplitPenalty = 1.5;

/// For what is not a call site, yet returns twice or can save the profile.
bool interruptsFlow(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && (Call->getIntrinsicID() == Intrinsic::eh_sjlj_setjmp ||
                  callsProfiler(*Call));
}

bool hasType(const Value *Given, char Letter) {
  const Type *Is = Given->getType();
  return Letter == 'p'   ? Is->isPointerTy()
         : Letter == '.' ? Is->isIntegerTy()
                         : Is->isIntegerTy(Letter == 'i' ? 32 : 64);
}

const instrument::LibraryWork *priceOf(const CallBase &Call, StringRef Name) {
  const Function *Callee = Call.getCalledFunction();
  const instrument::LibraryWork *Work = instrument::findLibraryWork(Name);
  if (!Work || !Callee || !Callee->isDeclarationForLinker())
    return nullptr;
  return Callee->isIntrinsic() ||
                 (Call.arg_size() >= Work->Types.size() &&
                  std::equal(Work->Types.begin(), Work->Types.end(),
                             Call.arg_begin(),
                             [](char Letter, const Value *Given) {
                               return hasType(Given, Letter);
                             }))
             ? Work
             : nullptr;
}

class GraphBuilder {
public:
  GraphBuilder(FunctionPlan &Plan, FunctionAnalysisManager &Analyses)
      : Plan(Plan),
        Frequencies(Analyses.getResult<BlockFrequencyAnalysis>(*Plan.F)),
        Branches(Analyses.getResult<BranchProbabilityAnalysis>(*Plan.F)),
        Target(Analyses.getResult<TargetIRAnalysis>(*Plan.F)) {
    for (const CallSite &Site : Plan.Sites)
      Sites[Site.Call] = &Site;
  }

  void run() {
    for (BasicBlock &Block : *Plan.F) {
      FirstVertex[&Block] = NumVertices;
      NumVertices += 2 + count_if(Block, [&](const Instruction &I) {
                       return cutsAfter(I);
                     });
    }
    for (BasicBlock &Block : *Plan.F) {
      addWayIn(Block);
      addWaysOut(Block, addCode(Block));
    }
    Plan.NumCounters =
        instrument::chooseCounters(Plan.Edges, Weights, NumVertices);
    for (CallSite &Site : Plan.Sites)
      addLibraryWork(Site);
  }

private:
  void addLibraryWork(CallSite &Site) {
    Site.Work = priceOf(*Site.Call, Site.Target);
    if (!Site.Work)
      return;
    Plan.Edges.push_back(
        {Outside,
         Outside,
         EdgeKind::Code,
         EdgeSource::Counter,
         {{Site.Call->getDebugLoc().get(), Site.Work->Cycles}}});
    ++Plan.NumCounters;
  }

  /// Whether another piece of the block starts after \p I.
  bool cutsAfter(const Instruction &I) const {
    const CallSite *Site = Sites.lookup(&I);
    if (!Site)
      return interruptsFlow(I);
    return !Site->IsTail && !I.isTerminator() &&
           !isa<UnreachableInst>(I.getNextNode());
  }

  static bool jumpsBlindly(const BasicBlock *Block) {
    return isa<IndirectBrInst, CallBrInst>(Block->getTerminator());
  }

  double frequencyOf(const BasicBlock &Block) const {
    return static_cast<double>(Frequencies.getBlockFreq(&Block).getFrequency());
  }

  FlowEdge &addEdge(uint32_t From, uint32_t To, EdgeKind Kind, double Weight) {
    Weights.push_back(Weight);
    return Plan.Edges.emplace_back(
        FlowEdge{From, To, Kind, EdgeSource::Derived, {}});
  }

  void addWayIn(BasicBlock &Block) {
    if (Block.isEntryBlock())
      addEdge(Outside, FirstVertex[&Block], EdgeKind::Jump, 0).Source =
          EdgeSource::Entry;
    else if (Block.isEHPad() || any_of(predecessors(&Block), jumpsBlindly))
      addEdge(Outside, FirstVertex[&Block], EdgeKind::Jump, CannotCount);
  }

  /// Returns the block's last vertex.
  uint32_t addCode(BasicBlock &Block) {
    uint32_t Vertex = FirstVertex[&Block];
    auto StartPiece = [&] {
      addEdge(Vertex, Vertex + 1, EdgeKind::Code, frequencyOf(Block));
      ++Vertex;
    };
    StartPiece();
    for (Instruction &I : Block) {
      FlowEdge &Piece = Plan.Edges.back();
      addCost(Piece, I);
      Piece.Last = &I;
      if (Sites.contains(&I))
        Piece.Source = EdgeSource::Site;
      if (cutsAfter(I)) {
        addEdge(Vertex, Outside, EdgeKind::Jump, CannotCount);
        StartPiece();
      }
    }
    return Vertex;
  }

  void addWaysOut(BasicBlock &Block, uint32_t Vertex) {
    if (succ_empty(&Block) || jumpsBlindly(&Block) ||
        isa<InvokeInst>(Block.getTerminator()))
      addEdge(Vertex, Outside, EdgeKind::Jump, CannotCount);
    if (jumpsBlindly(&Block))
      return;

    // A switch can reach one block by many cases.
    MapVector<BasicBlock *, double> Shares;
    for (auto [Index, To] : enumerate(successors(&Block)))
      if (!To->isEHPad())
        Shares[To] +=
            static_cast<double>(
                Branches.getEdgeProbability(&Block, Index).getNumerator()) /
            BranchProbability::getDenominator();
    for (auto [To, Share] : Shares) {
      bool NeedsSplit =
          !Block.getUniqueSuccessor() && !To->getUniquePredecessor();
      FlowEdge &Edge =
          addEdge(Vertex, FirstVertex[To], EdgeKind::Jump,
                  frequencyOf(Block) * Share * (NeedsSplit ? SplitPenalty : 1));
      Edge.FromBlock = &Block;
      Edge.ToBlock = To;
    }
  }

  /// An estimate from the compiler's model of the target, never from a clock.
  uint64_t cyclesOf(const Instruction &I) const {
    if (const auto *Branch = dyn_cast<BranchInst>(&I))
      return Branch->isConditional();
    if (const auto *Call = dyn_cast<CallBase>(&I); Call && Sites.contains(Call))
      return 2 + (Call->arg_size() - Sites.lookup(Call)->PassesSlot) / 2;
    if (I.isTerminator())
      return isa<ReturnInst>(I) ? 1 : isa<UnreachableInst>(I) ? 0 : 2;
    InstructionCost Cost =
        Target.getInstructionCost(&I, TargetTransformInfo::TCK_RecipThroughput);
    return Cost.isValid() ? std::max<int64_t>(compat::valueOf(Cost), 0) : 1;
  }

  void addCost(FlowEdge &Piece, const Instruction &I) const {
    if (isa<PHINode, AllocaInst>(I) || I.isDebugOrPseudoInst() ||
        I.isLifetimeStartOrEnd())
      return;
    const DILocation *Where =
        Plumbing.contains(&I) ? nullptr : I.getDebugLoc().get();
    uint64_t Cycles = cyclesOf(I);
    if (!Piece.Costs.empty() && Piece.Costs.back().Where == Where)
      Piece.Costs.back().Cycles += Cycles;
    else
      Piece.Costs.push_back({Where, Cycles});
  }

  FunctionPlan &Plan;
  const BlockFrequencyInfo &Frequencies;
  const BranchProbabilityInfo &Branches;
  const TargetTransformInfo &Target;
  DenseSet<const Instruction *> Plumbing = findPlumbing(*Plan.F);
  DenseMap<const Instruction *, const CallSite *> Sites;
  DenseMap<const BasicBlock *, uint32_t> FirstVertex;
  std::vector<double> Weights;
  uint32_t NumVertices = Outside + 1;
};

} // namespace

void keepPricedCallsReturning(Function &F) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || Call->getTailCallKind() != CallInst::TCK_Tail)
      continue;
    if (const instrument::LibraryWork *Work =
            priceOf(*Call, Call->getCalledOperand()->getName());
        Work && Work->undoesTailCall())
      Call->setTailCallKind(CallInst::TCK_NoTail);
  }
}

void planEdges(FunctionPlan &Plan, FunctionAnalysisManager &Analyses) {
  GraphBuilder(Plan, Analyses).run();
}

} // namespace footfall::pass

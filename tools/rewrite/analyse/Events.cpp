// Measures work in machine code, by counted cycles, for
// instrument/TimelineRules.h.

#include "instrument/TimelineRules.h"
#include "rewrite/analyse/LoopDepths.h"
#include "rewrite/analyse/Plan.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

using abi::TooMuchWork;
using instrument::BriefFunctions;

/// Machine code does not say so, but these are how checks fail.
bool neverReturns(StringRef Name) {
  return is_contained(
             {"abort", "__assert_fail", "__stack_chk_fail", "_Unwind_Resume"},
             Name) ||
         Name.starts_with("__gnat_rcheck_") ||
         (Name.starts_with("_ZSt") && Name.contains("__throw_"));
}

class PathSearch {
public:
  PathSearch(const Plan &P, const BriefFunctions &Brief)
      : P(P), F(*P.F), Brief(Brief) {}

  /// The most work from instruction \p I to a return, added to \p Work; or
  /// TooMuchWork.
  int toReturn(const Block &B, Index I, int Work = 0) {
    for (; I != B.End; ++I) {
      if (const CallSite *Site = F.Code[I].isCall() ? P.siteAt(I) : nullptr;
          Site && neverReturns(Site->To.Name))
        return Work;
      if (!add(I, Work))
        return TooMuchWork;
    }
    int Most = B.Next == None && B.Taken == None &&
                       F.Code[B.End - 1].Kind != Flow::Return
                   ? TooMuchWork
                   : Work;
    for (Index To : {B.Next, B.Taken})
      if (To != None && Most != TooMuchWork)
        Most = std::max(Most, toReturn(F.Blocks[To], F.Blocks[To].First, Work));
    return Most;
  }

  /// Whether every path back from before \p I soon meets the function's entry
  /// or one of \p Readings.
  bool isNear(const DenseSet<Index> &Readings, const Predecessors &From,
              Index Number, Index I, int Work = 0) {
    const Block &B = F.Blocks[Number];
    while (I-- != B.First) {
      if (Readings.contains(I))
        return !Brief.contains(P.siteAt(I)->To.Known) || add(I, Work);
      if (!add(I, Work))
        return false;
    }
    return !B.IsInTable && all_of(From[Number], [&](Index Before) {
      return isNear(Readings, From, Before, F.Blocks[Before].End, Work);
    });
  }

private:
  bool add(Index I, int &Work) {
    const Instruction &Here = F.Code[I];
    Work += Here.Cycles;
    if (Here.Kind != Flow::Next && Here.Kind != Flow::Return &&
        !F.holdsTargetOf(Here)) {
      const CallSite *Site = Here.isCall() ? P.siteAt(I) : nullptr;
      auto Callee = Site ? Brief.find(Site->To.Known) : Brief.end();
      Work += Callee == Brief.end() ? TooMuchWork : Callee->second;
    }
    return Work < TooMuchWork && ++Steps < abi::MostSearchSteps;
  }

  const Plan &P;
  const Function &F;
  const BriefFunctions &Brief;
  int Steps = 0;
};

class Code {
public:
  using Place = Index;

  Code(const Plan &P, const BriefFunctions &Brief)
      : P(P), F(*P.F), Brief(Brief) {}

  static Place placeOf(const CallSite &S) { return S.Instruction; }
  static const void *calleeOf(const CallSite &S) { return S.To.Known; }
  static uint32_t wordOf(const CallSite &S) { return S.word(); }
  static bool isDeadEnd(const CallSite &S) { return neverReturns(S.To.Name); }
  /// A name alone is too little to leave an event out for.
  static bool doesNotReturn(const CallSite &) { return false; }
  static bool returnsTwice(const CallSite &S) {
    return is_contained({"setjmp", "sigsetjmp", "getcontext", "vfork"},
                        StringRef(S.To.Name).ltrim('_'));
  }

  bool isSmallAndLoopFree(unsigned Below) const {
    return F.Code.size() < Below && !F.HasTables &&
           none_of(loopDepths(F.Blocks), [](unsigned Depth) { return Depth; });
  }

  int mostWork() const { return PathSearch(P, Brief).toReturn(F.Blocks[0], 0); }

  bool isNear(const CallSite &S, const DenseSet<Place> &Readings) {
    if (From.empty())
      From = findPredecessors(F.Blocks);
    return PathSearch(P, Brief).isNear(Readings, From, blockOf(S),
                                       S.Instruction);
  }

  bool returnsSoonAfter(const CallSite &S) const {
    return PathSearch(P, Brief).toReturn(F.Blocks[blockOf(S)],
                                         S.Instruction + 1) != TooMuchWork;
  }

private:
  Index blockOf(const CallSite &S) const {
    return partition_point(
               F.Blocks,
               [&](const Block &B) { return B.End <= S.Instruction; }) -
           F.Blocks.begin();
  }

  const Plan &P;
  const Function &F;
  const BriefFunctions &Brief;
  Predecessors From;
};

} // namespace

void planEvents(MutableArrayRef<Plan> Plans, unsigned UntimedBelow) {
  instrument::planTimeline<Code>(Plans, UntimedBelow);
}

} // namespace footfall::rewrite

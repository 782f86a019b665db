// Which calls the timeline records, and which of them read the clock. The rules
// are those of pass/plan/Events.cpp, with counted cycles for work.

#include "rewrite/analyse/LoopDepths.h"
#include "rewrite/analyse/Plan.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

using abi::TooMuchWork;

/// Machine code does not say so, but these are how checks fail.
bool neverReturns(StringRef Name) {
  return is_contained(
             {"abort", "__assert_fail", "__stack_chk_fail", "_Unwind_Resume"},
             Name) ||
         Name.starts_with("__gnat_rcheck_") ||
         (Name.starts_with("_ZSt") && Name.contains("__throw_"));
}

bool returnsTwice(StringRef Name) {
  return is_contained({"setjmp", "sigsetjmp", "getcontext", "vfork"},
                      Name.ltrim('_'));
}

/// The most work that each brief function does before it returns.
using BriefFunctions = DenseMap<const Function *, int>;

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

class Planner {
public:
  Planner(ArrayRef<Plan> Plans, unsigned UntimedBelow) {
    BriefFunctions NoneYet;
    for (const Plan &P : Plans)
      if (int Work = PathSearch(P, NoneYet).toReturn(P.F->Blocks[0], 0);
          Work != TooMuchWork)
        Brief[P.F] = Work;

    auto IsQuiet = [&](const CallSite &Site) {
      return isLeftOut(Site) || neverReturns(Site.To.Name);
    };
    for (bool Changed = UntimedBelow; std::exchange(Changed, false);)
      for (const Plan &P : Plans)
        if (P.F->Code.size() < UntimedBelow && !P.F->HasTables &&
            !Untimed.contains(P.F) && all_of(P.Sites, IsQuiet) &&
            none_of(loopDepths(P.F->Blocks),
                    [](unsigned Depth) { return Depth; }))
          Changed = Untimed.insert(P.F).second;
  }

  void run(Plan &P) const {
    P.HasTimeline = true;
    const Function &F = *P.F;
    Predecessors From = findPredecessors(F.Blocks);
    DenseSet<Index> Readings;
    for (const CallSite &Site : P.Sites)
      if (!Site.IsTail && !isLeftOut(Site) && !Brief.contains(Site.To.Known))
        Readings.insert(Site.Instruction);

    Index Number = 0;
    for (CallSite &Site : P.Sites) {
      Index I = Site.Instruction;
      while (F.Blocks[Number].End <= I)
        ++Number;
      if (isLeftOut(Site))
        continue;
      bool IsNear = !neverReturns(Site.To.Name) &&
                    PathSearch(P, Brief).isNear(Readings, From, Number, I);
      Site.Before = IsNear ? Stamp::Shared : Stamp::Timed;
      if (Site.IsTail)
        continue;
      if (!IsNear)
        Readings.insert(I);
      Site.After = returnsTwice(Site.To.Name)      ? Stamp::Landing
                   : Brief.contains(Site.To.Known) ? Stamp::SameAsCall
                   : PathSearch(P, Brief).toReturn(F.Blocks[Number], I + 1) ==
                           TooMuchWork
                       ? Stamp::Timed
                       : Stamp::Shared;
    }
  }

private:
  bool isLeftOut(const CallSite &Site) const {
    return abi::isTrivialSite(Site.word()) || Untimed.contains(Site.To.Known);
  }

  BriefFunctions Brief;
  DenseSet<const Function *> Untimed;
};

} // namespace

void planEvents(MutableArrayRef<Plan> Plans, unsigned UntimedBelow) {
  Planner Events(Plans, UntimedBelow);
  for (Plan &P : Plans)
    Events.run(P);
}

} // namespace footfall::rewrite

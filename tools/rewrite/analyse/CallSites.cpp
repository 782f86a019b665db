// A call site is a call, or a jump that can leave the function.

#include "rewrite/analyse/Plan.h"

using namespace llvm;

namespace footfall::rewrite {

/// With a frame still on the stack, it is a switch or a jump like longjmp's.
static bool mayBeTailCall(const Function &F, const Instruction &Jump) {
  const Fde *Unwind = F.partAt(Jump.At)->Unwind;
  return !Unwind || rowAt(rowsOf(*Unwind), Jump.At).isAsAtEntry();
}

const CallSite *Plan::siteAt(Index Instruction) const {
  auto Site = partition_point(
      Sites, [&](const CallSite &S) { return S.Instruction < Instruction; });
  return Site != Sites.end() && Site->Instruction == Instruction ? &*Site
                                                                 : nullptr;
}

Plan planCalls(const Module &M, const Function &F) {
  Plan Result{&F};
  for (auto [At, I] : enumerate(F.Code)) {
    if (!I.isCall() && I.Kind != Flow::IndirectJump &&
        (I.TargetUse != Use::Goes || F.holdsTargetOf(I)))
      continue;
    Callee To = calleeOf(M, I);
    if (To.Kind != Callee::Profiler &&
        (I.Kind != Flow::IndirectJump || To.Kind != Callee::Indirect ||
         mayBeTailCall(F, I)))
      Result.Sites.push_back({static_cast<Index>(At), To, !I.isCall()});
  }
  return Result;
}

} // namespace footfall::rewrite

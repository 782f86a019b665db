// A call site is a call, or a jump that can leave the function.

#include "rewrite/analyse/Plan.h"

using namespace llvm;

namespace footfall::rewrite {

const CallSite *Plan::siteAt(Index Instruction) const {
  auto Site = partition_point(
      Sites, [&](const CallSite &S) { return S.Instruction < Instruction; });
  return Site != Sites.end() && Site->Instruction == Instruction ? &*Site
                                                                 : nullptr;
}

Plan planCalls(const Module &M, const Function &F) {
  FunctionRows Rows(F);
  // With a frame still on the stack, it is a switch or a jump like longjmp's.
  auto MayBeTailCall = [&](const Instruction &Jump) {
    const Row *R = Rows.at(Jump.At);
    return !R || R->isAsAtEntry();
  };

  Plan Result{&F};
  for (auto [At, I] : enumerate(F.Code)) {
    if (!I.isCall() && I.Kind != Flow::IndirectJump &&
        (I.TargetUse != Use::Goes || F.holdsTargetOf(I)))
      continue;
    Callee To = calleeOf(M, I);
    if (To.Kind != Callee::Profiler &&
        (I.Kind != Flow::IndirectJump || To.Kind != Callee::Indirect ||
         MayBeTailCall(I)))
      Result.Sites.push_back({static_cast<Index>(At), To, !I.isCall()});
  }
  return Result;
}

} // namespace footfall::rewrite

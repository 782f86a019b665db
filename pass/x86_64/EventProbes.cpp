// The caller records each call and its return. A public function records its
// own return if its caller has no such probes. Events.cpp has decided which of
// them read the clock.

#include "x86_64/EventProbes.h"
#include "plan/Notifications.h"
#include "x86_64/ProbeBuilder.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace footfall::pass {
namespace {

using abi::EventKind;

constexpr StringLiteral Clobbers = "~{r8},~{r9},~{r10},";

void record(Instruction *Before, Stamp How, EventKind What, Value *Base,
            int32_t Offset, bool IsRare) {
  if (How == Stamp::None)
    return;
  ProbeBuilder Builder(Before);
  Value *Word = Builder.address(Base, Offset + static_cast<int32_t>(What));
  // An event in line takes some 90 bytes.
  const Function &F = *Before->getFunction();
  if (IsRare || F.hasOptNone() || F.hasOptSize())
    Builder.callRuntime(How == Stamp::Timed ? FOOTFALL_TIMED : FOOTFALL_SHARED,
                        Word, Clobbers);
  else if (How == Stamp::Timed)
    Builder.runtimeCode(FOOTFALL_TIMED_IN_LINE, Word,
                        (Clobbers + "~{rax},~{rdx},").str());
  else
    Builder.runtimeCode(FOOTFALL_SHARED_IN_LINE, Word, Clobbers);
}

} // namespace

void recordCall(const CallSite &Site, Value *Slot, Value *Node,
                int32_t Offset) {
  record(Site.Call, Site.Before,
         Site.IsTail ? EventKind::TailCall : EventKind::Call, Slot, 0,
         Site.IsRare);
  if (Site.After == Stamp::None)
    return;
  Instruction *Next = placeAfter(*Site.Call);
  if (Site.After == Stamp::Landing)
    record(Next, Stamp::Timed, EventKind::Landing, Node, 0, Site.IsRare);
  else if (Site.After == Stamp::SameAsCall)
    record(Next, Stamp::Shared, EventKind::Landing, Node, 0, Site.IsRare);
  else
    record(Next, Site.After, EventKind::Return, Node, Offset, Site.IsRare);
}

void recordLandings(Function &F, Value *Node) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (const auto *Call = dyn_cast<IntrinsicInst>(&I);
        I.isEHPad() ||
        (Call && Call->getIntrinsicID() == Intrinsic::eh_sjlj_setjmp))
      record(I.getNextNode(), Stamp::Timed, EventKind::Landing, Node, 0, true);
}

void recordDeparture(Instruction *Before) {
  ProbeBuilder Builder(Before);
  Builder.callRuntime(FOOTFALL_DEPART, Builder.addressOfReturnAddress(),
                      Clobbers);
}

} // namespace footfall::pass

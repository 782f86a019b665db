// Counts calls in the function's one node for the thread. See LightABI.h.
//
//   entry        Node = NodeTable[Place];  if (!Node) Node = find(Descriptor)
//     if public  ++Node->Entries
//   call I       ++Node->Slots[I].Count
//
// A fiber can go on in another thread after a call, and must not count beside
// the first. So a site that can follow a call first compares the node's key
// with the thread pointer.
//
// A call that may lead to code without probes also notes its slot in LastCall.
// That tells where an allocation or a wait is from. A function that may be a
// callback puts the old value back, for the library that goes on after it.

#include "probes/LightProbes.h"
#include "probes/Lookups.h"

#include "footfall/abi/LightABI.h"
#include "footfall/abi/Locks.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace footfall::pass {
namespace {

/// The loader could give another function's address for its name.
Constant *ownAddress(Function &F) {
  if (F.isDSOLocal())
    return &F;
  return GlobalAlias::create(GlobalValue::PrivateLinkage, "", &F);
}

Value *findNode(Function &F, const FunctionData &Data, Instruction *Before) {
  ProbeBuilder Hot(Before);
  Value *Table = Hot.load(Hot.getPtrTy(), Hot.threadWord(abi::NodeTableOffset));
  Value *Place = Hot.CreateZExt(Hot.peek(Hot.getInt32Ty(), Data.Place, 0),
                                Hot.getInt64Ty());
  Value *Guess =
      Hot.peek(Hot.getPtrTy(), Hot.CreateGEP(Hot.getPtrTy(), Table, Place), 0);
  return unless(Hot.CreateIsNull(Guess), Guess, Before,
                [&](ProbeBuilder &Cold) {
                  return Cold.callRuntime(FOOTFALL_FIND,
                                          {Data.Descriptor, ownAddress(F)});
                });
}

Value *keepToThread(Value *Node, Instruction *Before) {
  ProbeBuilder Hot(Before);
  Value *Own = Hot.threadPointer();
  return unless(
      Hot.CreateICmpNE(Hot.peek(Hot.getPtrTy(), Node, abi::NodeKeyOffset), Own),
      Node, Before, [&](ProbeBuilder &Cold) {
        return Cold.callRuntime(FOOTFALL_REHOME, Node);
      });
}

bool takesLock(const CallSite &Site) {
  return any_of(abi::LockFunctions, [&](const abi::LockFunction &F) {
    return F.Step != abi::LockStep::Gives && Site.Target == F.Name;
  });
}

} // namespace

void keepCallbackReturning(FunctionPlan &Plan,
                           const TargetLibraryInfo &Library) {
  if (!Plan.F->hasAddressTaken())
    return;
  for (CallSite &Site : Plan.Sites)
    if (LibFunc Which{}; Site.IsTail && !Site.Call->isMustTailCall() &&
                         (Site.Target == FOOTFALL_COUNT ||
                          Library.getLibFunc(*Site.Call, Which))) {
      cast<CallInst>(Site.Call)->setTailCallKind(CallInst::TCK_NoTail);
      Site.IsTail = false;
    }
}

LightProbes::LightProbes(ArrayRef<FunctionPlan> Plans)
    : Switches(*Plans.front().F->getParent()) {
  for (const FunctionPlan &Plan : Plans) {
    if (Plan.F->hasAddressTaken() && !Plan.Sites.empty())
      Callbacks.insert(Plan.F);
    if (Plan.F->isInterposable())
      continue;
    Probed.insert(Plan.F);
  }
}

bool LightProbes::mayLeaveProbes(const CallSite &Site) const {
  return !Probed.contains(Site.Call->getCalledOperand()) &&
         !isa<IntrinsicInst>(Site.Call);
}

void LightProbes::probeCall(const CallSite &Site, Value *Node, int32_t Offset,
                            bool MayHaveMoved) const {
  Value *Slot = nullptr;
  // Only the paths of errors are sure enough to be rare.
  if (ProbeBuilder Rare(Site.Call);
      Site.IsRare && !Switches.canReturn(*Site.Call->getParent()) &&
      !Site.Target.empty() && (MayHaveMoved || mayLeaveProbes(Site))) {
    Slot = Rare.callRuntime(
        FOOTFALL_TALLY,
        {Node, Rare.CreateIntToPtr(Rare.getInt64(Offset), Rare.getPtrTy())});
  } else {
    if (MayHaveMoved)
      Node = keepToThread(Node, Site.Call);
    if (Site.Target.empty())
      Node = findTargetSlot(Site, Node, std::exchange(Offset, 0));
    ProbeBuilder Hot(Site.Call);
    Hot.incrementAtOnce(Node, Offset + abi::SlotCountOffset);
    if (mayLeaveProbes(Site)) {
      Slot = Hot.address(Node, Offset);
      Hot.store(Slot, Hot.threadWord(abi::LastCallOffset));
    }
  }
  if (ProbeBuilder Last(Site.Call); Slot && takesLock(Site))
    Last.store(Slot, Last.threadWord(abi::LastLockingOffset));
}

void LightProbes::insert(const FunctionPlan &Plan,
                         const FunctionData &Data) const {
  Function &F = *Plan.F;
  // The slow paths are calls that the code generator cannot see.
  F.addFnAttr(Attribute::NoRedZone);
  const auto AfterSwitches = Switches.callsAfterOne(F);
  const SmallVector<Instruction *> Returns = findReturns(Plan);
  const Opening Top(F, /*PassesArguments=*/false);
  Instruction *Start = Top.start();
  Value *Node =
      findNode(F, Data, Plan.IsPublic ? Start : firstNeed(Plan, Start));
  Top.markPrologue();
  ProbeBuilder Entry(Start);
  if (Plan.IsPublic)
    Entry.incrementAtOnce(Node, abi::SlotCountOffset);
  if (Callbacks.contains(&F) && !Returns.empty()) {
    Value *Before =
        Entry.load(Entry.getPtrTy(), Entry.threadWord(abi::LastCallOffset));
    for (Instruction *Return : Returns) {
      ProbeBuilder Exit(Return);
      Exit.store(Before, Exit.threadWord(abi::LastCallOffset));
    }
  }
  for (auto [Index, Site] : enumerate(Plan.Sites))
    probeCall(Site, Node, abi::slotOffset(Index),
              AfterSwitches.contains(Site.Call));
}

} // namespace footfall::pass

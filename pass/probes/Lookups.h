// Where in a function its node is looked for, and the checks that send a probe
// to the runtime.

#ifndef FOOTFALL_PASS_PROBES_LOOKUPS_H
#define FOOTFALL_PASS_PROBES_LOOKUPS_H

#include "plan/Plan.h"
#include "x86_64/ProbeBuilder.h"

namespace footfall::pass {

/// The start of a function, made ready for probes that split its first block.
class Opening {
public:
  /// With \p PassesArguments, the start is after the code that stores those.
  Opening(llvm::Function &F, bool PassesArguments);

  llvm::Instruction *start() const { return Start; }
  /// Once the block has been split.
  void markPrologue() const;

private:
  llvm::Instruction *Start = nullptr;
  bool MarksPrologue;
};

/// The last place, outside loops, that comes before every call and all of
/// \p OtherUses. It is \p Start where control can also land from outside, or
/// where assembly could switch fibers.
llvm::Instruction *
firstNeed(const FunctionPlan &Plan, llvm::Instruction *Start,
          llvm::ArrayRef<llvm::Instruction *> OtherUses = {});

/// Those that do not follow a tail call.
llvm::SmallVector<llvm::Instruction *> findReturns(const FunctionPlan &Plan);

llvm::MDNode *unlikely(llvm::LLVMContext &Context);

/// Splits off a cold block that runs when \p Condition holds.
llvm::Instruction *addColdPath(llvm::Value *Condition,
                               llvm::Instruction *Before);

using SlowPath = llvm::function_ref<llvm::Value *(ProbeBuilder &)>;

/// \p Guess, or what \p Miss returns if it \p IsWrong.
llvm::PHINode *unless(llvm::Value *IsWrong, llvm::Value *Guess,
                      llvm::Instruction *Before, SlowPath Miss);

/// The node whose key is at \p Place, if that is \p Key, or else what \p Miss
/// returns.
llvm::PHINode *checkNode(llvm::Value *Place, llvm::Value *Key,
                         llvm::Instruction *Before, SlowPath Miss);

/// Each target of an indirect call gets a slot of its own, so that those
/// without probes are counted and named too. ProbeABI.h describes the table.
llvm::Value *findTargetSlot(const CallSite &Site, llvm::Value *Node,
                            int32_t Offset);

} // namespace footfall::pass

#endif

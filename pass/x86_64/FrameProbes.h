// The common probes of an unoptimised function.

#ifndef FOOTFALL_PASS_X86_64_FRAMEPROBES_H
#define FOOTFALL_PASS_X86_64_FRAMEPROBES_H

#include "plan/Plan.h"

#include "llvm/IR/Instructions.h"

namespace footfall::pass {

/// Each goes before the instruction that it is given.
class FrameProbes {
public:
  /// Whether they can serve this function.
  static bool suit(const FunctionPlan &Plan);
  /// \p MovesCursor says whether its entry does.
  FrameProbes(const FunctionPlan &Plan, bool MovesCursor);

  /// Finds the node, and counts a public function's entry.
  void enter(llvm::Instruction *Before, llvm::Constant *Descriptor) const;
  void call(llvm::Instruction *Before, int32_t SlotOffset) const;
  void count(llvm::Instruction *Before, int32_t CounterOffset) const;
  /// These put the node, or the caller's slot, in the cursor. The second does
  /// nothing where that is not needed.
  void resume(llvm::Instruction *Before) const;
  void leave(llvm::Instruction *Before) const;

  /// For any other probe.
  llvm::Value *node(llvm::Instruction *Before) const;

private:
  const FunctionPlan &Plan;
  const bool MovesCursor, PutsCursorBack;
  llvm::AllocaInst *Node, *CallerSlot;
};

} // namespace footfall::pass

#endif

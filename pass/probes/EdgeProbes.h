// Inserts the edge counters that the plan asks for.

#ifndef FOOTFALL_PASS_PROBES_EDGEPROBES_H
#define FOOTFALL_PASS_PROBES_EDGEPROBES_H

#include "plan/Plan.h"

namespace footfall::pass {

/// Splits edges where it must, and returns the instruction before which each
/// counter goes. Those stay valid when the call probes split blocks.
std::vector<llvm::Instruction *> placeCounters(const FunctionPlan &Plan);

void insertCounters(llvm::ArrayRef<llvm::Instruction *> Places,
                    llvm::Value *Node);

/// Before the call probes go in.
void countLibraryWork(
    const FunctionPlan &Plan, uint32_t FirstCounter,
    llvm::function_ref<llvm::Value *(llvm::Instruction *)> NodeBefore);

} // namespace footfall::pass

#endif

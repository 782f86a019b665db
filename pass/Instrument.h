// The pass as a whole.

#ifndef FOOTFALL_PASS_INSTRUMENT_H
#define FOOTFALL_PASS_INSTRUMENT_H

#include "plan/Options.h"
#include "plan/Remarks.h"

#include "llvm/IR/PassManager.h"

namespace footfall::pass {

void instrumentModule(llvm::Module &M, llvm::FunctionAnalysisManager &Analyses,
                      const Options &Opts, const Remarks &Heard);

/// In the linker, for the functions that were left to it.
void instrumentDeferred(llvm::Module &M,
                        llvm::FunctionAnalysisManager &Analyses);

} // namespace footfall::pass

#endif

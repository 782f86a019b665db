// Decides which functions get probes.

#ifndef FOOTFALL_PASS_PLAN_SELECTION_H
#define FOOTFALL_PASS_PLAN_SELECTION_H

#include "plan/Options.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace footfall::pass {

/// In the module's order. Removes the front end's marks from every function.
llvm::Expected<std::vector<llvm::Function *>>
selectFunctions(llvm::Module &M, const Options &Opts);

} // namespace footfall::pass

#endif

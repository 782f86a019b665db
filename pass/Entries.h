// Decides who counts the entries into each function.

#ifndef FOOTFALL_PASS_ENTRIES_H
#define FOOTFALL_PASS_ENTRIES_H

#include "Options.h"
#include "Plan.h"

namespace footfall::pass {

/// Sets IsPublic and CountsEntries.
void planEntries(const llvm::Module &M,
                 llvm::MutableArrayRef<FunctionPlan> Plans,
                 const Options &Opts);

} // namespace footfall::pass

#endif

// Leaves the probes to the linker, which adds them after its own optimisation.
// More functions are then private, and those that it inlines have none.

#ifndef FOOTFALL_PASS_PLAN_DEFERRAL_H
#define FOOTFALL_PASS_PLAN_DEFERRAL_H

#include "plan/Options.h"

#include "llvm/IR/Module.h"

#include <optional>

namespace footfall::pass {

/// Whether the linker's optimiser has yet to run on it.
bool isForLinkTime(const llvm::Module &M);

/// Notes in each function what the linker has to know.
void defer(llvm::Module &M, llvm::ArrayRef<llvm::Function *> Selected,
           const Options &Opts);
/// For one that got its probes from the compiler, and goes to the linker too.
void noteProbes(llvm::Function &F);

/// A function, as the compiler had it. The linker renames and hides some.
struct Provenance {
  llvm::StringRef Symbol;
  /// The main source file of a static one. Otherwise empty.
  llvm::StringRef Source;
  bool IsSelected;
};
std::optional<Provenance> provenanceOf(const llvm::Function &F);

// These two run in the linker, before and after its optimisation.

/// Inlined into a deferred function, probes would count their calls a second
/// time. The other way round, calls would have none.
void keepProbedApart(llvm::Module &M);

struct Deferred {
  Options Opts;
  std::vector<llvm::Function *> Functions;
};
/// Nothing if no part of the module was deferred.
std::optional<std::vector<Deferred>> takeDeferred(llvm::Module &M);

} // namespace footfall::pass

#endif

// Records of the code that ran. They outlive dlclose, and make the profile
// readable without the binaries.

#ifndef FOOTFALL_RUNTIME_TREE_MODULES_H
#define FOOTFALL_RUNTIME_TREE_MODULES_H

#include "arena/Arena.h"

namespace footfall::rt {

/// A Module record, and the loader's name for it, which may be relative.
struct Module : image::Module {
  Ref LoadedAs;
  bool MayHaveInlinedProbes;
};

struct Symbol : image::Symbol, image::SymbolCode {
  /// Of its light function. See LightABI.h.
  uint32_t Place;
};

/// Records the executable. From now on the loader can be asked about addresses.
void startModules(Slice ExecutablePath);

/// A module with probes has just been loaded.
void registerUnits(const abi::Unit *Begin, const abi::Unit *End);

/// The unit's record, made at first need. Zero when memory has run out.
Ref recordOf(const abi::Unit &Unit);

/// False too if the loader cannot be asked yet.
bool isInModule(uint64_t Address);

/// The loader's name for it. Empty for the executable, and where there is none.
Slice libraryAt(uint64_t Address);

/// The record of an indirect call's target. Null when memory has run out.
Symbol *symbolAt(uint64_t Address);

/// Null unless the program has called that place indirectly.
Symbol *findSymbol(Ref Module, uint64_t Offset);

/// Makes an inherited record one that findSymbol gives, and returns it. If
/// there is another for that place, it returns that one.
Symbol &indexSymbol(Symbol &S);

/// As this process knows it.
Ref newestModule();

image::Module *firstModule();
Symbol *firstSymbol();

void resetModulesInChild();

} // namespace footfall::rt

#endif

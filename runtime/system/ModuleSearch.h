// Finds the module at an address. It takes no lock, so it is safe in a signal
// handler and in a forked child.

#ifndef FOOTFALL_RUNTIME_SYSTEM_MODULESEARCH_H
#define FOOTFALL_RUNTIME_SYSTEM_MODULESEARCH_H

#include "system/Namespaces.h"

namespace footfall::rt {

struct ModulePlace {
  uint64_t Begin = 0, End = 0, Bias = 0;
  /// The loader's. Empty for the executable.
  const char *Name = "";
};

/// Once, when the C library is ready.
void startModuleSearch(const ExecutablePlace &Executable);

/// It calls nothing in the C library.
bool isInExecutable(uint64_t Address);

/// The name lasts as long as the module is loaded.
bool findModuleAt(uint64_t Address, ModulePlace &Found);

} // namespace footfall::rt

#endif

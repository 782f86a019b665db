// Walks the modules of all the loader's namespaces. The caller is a resolver or
// a constructor, and so has the loader's lock.

#ifndef FOOTFALL_RUNTIME_SYSTEM_NAMESPACES_H
#define FOOTFALL_RUNTIME_SYSTEM_NAMESPACES_H

#include "system/LoadedModule.h"

namespace footfall::rt {

struct ExecutablePlace {
  Segments Headers;
  uint64_t Bias = 0;
};
ExecutablePlace findExecutable();

/// The program's own, which leads to the others. Null in a static program.
const r_debug_extended *firstNamespace();

inline const r_debug_extended *nextAfter(const r_debug_extended *Space) {
  // The version goes up when there is a second one.
  return firstNamespace()->base.r_version >= 2 ? Space->r_next : nullptr;
}

/// The first module of \p Space that \p Matches, or null.
template <typename Test>
const link_map *findModuleIn(const r_debug_extended *Space, Test Matches) {
  const link_map *M = Space ? Space->base.r_map : nullptr;
  while (M && !Matches(*M))
    M = M->l_next;
  return M;
}

template <typename Test> const link_map *findModule(Test Matches) {
  for (const auto *Space = firstNamespace(); Space; Space = nextAfter(Space))
    if (const link_map *M = findModuleIn(Space, Matches))
      return M;
  return nullptr;
}

/// The program's own, or null in a static one. It comes before any module that
/// can be unloaded, so these need no lock.
const link_map *findCLibrary();
void *findInCLibrary(Slice Name);

} // namespace footfall::rt

#endif

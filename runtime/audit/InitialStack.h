// The arguments, environment and auxiliary vector, where the kernel left them.

#ifndef FOOTFALL_AUDIT_INITIALSTACK_H
#define FOOTFALL_AUDIT_INITIALSTACK_H

#include "system/LoadedModule.h"

namespace footfall::audit {

using rt::sets;
using rt::valueIn;

inline uint64_t countEntries(char *const *List) {
  uint64_t Count = 0;
  while (List && List[Count])
    ++Count;
  return Count;
}

/// Good only until the program's own code runs, which may overwrite it.
struct InitialStack {
  char **Arguments = nullptr, **Environment = nullptr;

  /// The stack pointer that the process began with.
  char **top() const { return Arguments - 1; }

  /// The kernel always supplies the types that the agent asks for.
  uint64_t &auxiliary(uint64_t Type) const {
    auto *Entry = reinterpret_cast<Elf64_auxv_t *>(
        Environment + countEntries(Environment) + 1);
    while (Entry->a_type != Type && Entry->a_type != AT_NULL)
      ++Entry;
    return Entry->a_un.a_val;
  }

  rt::Segments programHeaders() const {
    return {
        {rt::pointerTo<Elf64_Phdr>(auxiliary(AT_PHDR)), auxiliary(AT_PHNUM)}};
  }
};

} // namespace footfall::audit

#endif

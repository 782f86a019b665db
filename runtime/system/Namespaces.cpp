// Finds the loader's lists as a debugger does. dl_iterate_phdr would show only
// the caller's namespace.

#include "system/Namespaces.h"

#include <sys/auxv.h>

/// The program may have a getauxval of its own, not yet relocated.
unsigned long readAuxiliary(unsigned long Type) asm("__getauxval");

namespace footfall::rt {

ExecutablePlace findExecutable() {
  Segments Headers{
      {pointerTo<Elf64_Phdr>(readAuxiliary(AT_PHDR)), readAuxiliary(AT_PHNUM)}};
  uint64_t Address = addressOf(Headers.First);
  if (const Elf64_Phdr *Own = Headers.find(PT_PHDR))
    return {Headers, Address - Own->p_vaddr};
  // A static program's follow its ELF header, at the start of the first page.
  const Elf64_Phdr *First = Headers.find(PT_LOAD);
  return {Headers, First ? Address / PageSize * PageSize - First->p_vaddr : 0};
}

const r_debug_extended *firstNamespace() {
  auto [Headers, Bias] = findExecutable();
  const Elf64_Phdr *Dynamic = Headers.find(PT_DYNAMIC);
  if (!Dynamic || !Headers.find(PT_INTERP))
    return nullptr;
  // An executable that names _r_debug has a copy of only the start of it.
  uint64_t Address = findTag(
      {.l_ld = pointerTo<Elf64_Dyn>(Bias + Dynamic->p_vaddr)}, DT_DEBUG);
  return pointerTo<r_debug_extended>(Address ? Address : addressOf(&_r_debug));
}

const link_map *findCLibrary() {
  return findModuleIn(firstNamespace(), [](const link_map &M) {
    return Slice(M.l_name).afterLast('/') == "libc.so.6";
  });
}

void *findInCLibrary(Slice Name) {
  const link_map *Library = findCLibrary();
  return Library ? findDefinition(*Library, Name) : nullptr;
}

} // namespace footfall::rt

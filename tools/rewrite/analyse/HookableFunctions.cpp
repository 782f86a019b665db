// Finds the functions that the program may replace as it runs, as mocking
// libraries do, by writing over their entries. It first has to find the entry:
// by taking its address, by its exported name, or in its own symbol table.

#include "rewrite/analyse/Module.h"
#include "rewrite/elf/RuntimeLink.h"

using namespace llvm;
using namespace llvm::ELF;

namespace footfall::rewrite {

/// Whether any code but the compiler's own libraries can use its exports.
static bool hasImporters(const Module &M) {
  static constexpr StringLiteral Standard[] = {
      "libc.so.6", "libm.so.6", "libstdc++.so.6", "libgcc_s.so.1", RuntimeName};
  return !M.File.findSegment(PT_INTERP) || M.imports({"dlopen", "dlsym"}) ||
         any_of(M.File.dynamic(), [&](const Elf64_Dyn &D) {
           return D.d_tag == DT_NEEDED &&
                  !is_contained(Standard, M.File.dynamicString(D.d_un.d_val));
         });
}

void findHookableFunctions(Module &M) {
  bool HasImporters = hasImporters(M),
       MayWriteCode = M.imports({"mprotect", "pkey_mprotect"}),
       HasNames = M.File.findSection(SHT_SYMTAB);
  for (Function &F : M.Functions)
    F.MayBeHooked = M.isTaken(F.entry()) || (MayWriteCode && HasNames) ||
                    ((MayWriteCode || HasImporters) &&
                     any_of(F.Symbols, std::mem_fn(&Symbol::IsExported)));
}

} // namespace footfall::rewrite

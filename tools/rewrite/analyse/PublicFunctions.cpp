// A function that code without probes may enter has to put the cursor back, and
// so has one that it tail-calls. The others need no probe where they return.

#include "rewrite/analyse/Module.h"

using namespace llvm;
using namespace llvm::ELF;

namespace footfall::rewrite {

void findPublicFunctions(Module &M) {
  std::vector<Function *> Pending;
  auto Expose = [&](Address At) {
    Function *F = M.functionAt(At);
    if (F && !std::exchange(F->IsPublic, true))
      Pending.push_back(F);
    return F;
  };
  auto ExposeResolver = [&](Address At) {
    if (Function *F = Expose(At))
      F->IsResolver = true;
  };

  for (Address At : concat<const Address>(M.Computed, M.Stored))
    Expose(At);
  for (Address At :
       {M.File.header().e_entry, M.File.tag(DT_INIT), M.File.tag(DT_FINI)})
    Expose(At);
  for (const auto &[Place, R] : M.Relocations)
    if (R.Type == R_X86_64_IRELATIVE)
      ExposeResolver(R.Addend);
  for (const Symbol &S : M.Symbols)
    if (S.Type == STT_GNU_IFUNC)
      ExposeResolver(S.Value);
    else if (S.IsExported || S.Name == "main")
      Expose(S.Value);

  std::vector<bool> IsReached(M.Functions.size());
  for (const Function &F : M.Functions) {
    for (const Instruction &I : F.Code)
      if (const Function *Callee = M.destinationOf(I)) {
        IsReached[Callee - M.Functions.data()] = true;
        if (!F.isMoved())
          Expose(I.Target);
      }
    for (const Part &P : F.Parts)
      if (P.Last == P.First || F.Code[P.Last - 1].Kind == Flow::Next)
        Expose(P.End);
  }
  // If it runs at all, it is by a way that cannot be seen here.
  for (auto [I, F] : enumerate(M.Functions))
    if (!IsReached[I])
      Expose(F.entry());

  while (!Pending.empty()) {
    const Function &F = *Pending.back();
    Pending.pop_back();
    for (const Instruction &I : F.Code)
      if (I.Kind == Flow::Jump || I.Kind == Flow::Branch)
        Expose(I.Target);
  }
}

} // namespace footfall::rewrite

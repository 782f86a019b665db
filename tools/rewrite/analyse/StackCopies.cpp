// Recognises the ways to switch stacks, and to copy them. Any copy may be of a
// stack, so only a module that can also switch pays for announcing its copies.

#include "rewrite/analyse/StackCopies.h"
#include "rewrite/decode/StackUse.h"

using namespace llvm;

namespace footfall::rewrite {

bool switchesStacks(const Module &M) {
  if (M.imports({"makecontext", "swapcontext", "setcontext", "longjmp",
                 "_longjmp", "siglongjmp", "__longjmp_chk", "jump_fcontext",
                 "ontop_fcontext", "libucontext_swapcontext"}))
    return true;
  auto MaySwitch = [&](const Instruction &I) {
    if (I.Kind == Flow::Next)
      return M.mayChangeStacks(I);
    // Assembly with neither a size nor an unwind table is never looked at.
    return I.Kind == Flow::Call && !M.destinationOf(I) && !M.isInPlt(I.Target);
  };
  return any_of(M.Functions,
                [&](const Function &F) { return any_of(F.Code, MaySwitch); });
}

bool copiesMemory(const Callee &To) {
  StringRef Name = To.Name.ltrim('_');
  Name.consume_back("_chk");
  return is_contained({"memcpy", "memmove", "mempcpy"}, Name);
}

} // namespace footfall::rewrite

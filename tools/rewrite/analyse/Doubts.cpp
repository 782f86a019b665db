// An unknown callee may take a value in either register, such as a static
// chain. But only one that the function has put there or was given, and that no
// call has destroyed since. Without that, one function that uses them would
// have them kept by all that it calls.

#include "rewrite/analyse/Doubts.h"
#include "rewrite/analyse/ForwardFlow.h"
#include "rewrite/decode/StackUse.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

RegisterSet destroyedBy(const Module &M, const Instruction &Call) {
  if (const Function *Known = M.destinationOf(Call))
    return Known->Destroys;
  return Call.TargetUse != Use::Goes || M.isInPlt(Call.Target) ? Followed : 0;
}

/// A call that ends its block may never return, and so is left out.
RegisterSet destroyedIn(const Module &M, const Function &F, const Block &B) {
  RegisterSet Found = 0, ByLastCall = 0;
  for (const Instruction &I : F.codeOf(B)) {
    if (!I.IsFiller)
      Found |= std::exchange(ByLastCall, I.isCall() ? destroyedBy(M, I) : 0);
    if (!I.isCall() && I.TargetUse == Use::Goes && !F.holdsTargetOf(I))
      Found |= destroyedBy(M, I);
  }
  return Found;
}

class DoubtFinder {
public:
  DoubtFinder(const Module &M, const Function &F)
      : M(M), F(F), Rows(F), Result(F.Code.size()) {}

  std::vector<Doubt> run() {
    ForwardFlow<State> Paths(F, {F.Input, Followed});
    Paths.mayResumeWith({Followed, Followed});
    Paths.run([&](const Block &B, State Now) { return walk(B, Now); });
    return std::move(Result);
  }

private:
  struct State {
    /// Those that may hold a value for the function, and for anyone at all.
    RegisterSet Own = 0, Any = 0;

    State operator|(State Other) const {
      return {Own | Other.Own, Any | Other.Any};
    }
    bool operator==(const State &) const = default;
  };

  State walk(const Block &B, State Now) {
    RegisterSet Fresh = 0;
    for (Index At = B.First; At != B.End; ++At) {
      const Instruction &I = F.Code[At];
      Doubt &D = Result[At];
      D.UnsetBefore = Followed & ~Now.Any;
      // Lazy binding would destroy them, so an import hardly takes any.
      if (I.Kind != Flow::Next && !staysInside(At, B))
        D.MayPass = F.Changes & (I.TargetUse == Use::Goes ? Fresh : Now.Own);
      const RegisterSet Set = I.Changes & Followed,
                        Kept = I.isCall() ? ~destroyedBy(M, I) : Followed;
      Now = {(Now.Own | Set) & Kept, (Now.Any | Set) & Kept};
      Fresh = I.isCall() ? 0 : Fresh | Set;
      D.UnsetAfter = Followed & ~Now.Any;
    }
    return Now;
  }

  /// A jump that keeps the frame and has read its target goes to one of the
  /// blocks in the tables. One that has worked it out may go anywhere.
  bool staysInside(Index Jump, const Block &B) {
    const Instruction &I = F.Code[Jump];
    if (I.Kind != Flow::IndirectJump || !F.HasTables)
      return false;
    if (const Row *R = Rows.at(I.At); !R || R->isAsAtEntry())
      return false;
    const Operand Pointer = targetOperand(M.bytesOf(I), I.At);
    if (!Pointer.IsRegister)
      return true;
    // The last may add a table's address.
    unsigned Steps = 0;
    for (Index At = Jump; At-- != B.First && Steps != 2;)
      if (const Instruction &Source = F.Code[At];
          Source.Changes & setOf(Pointer.Base)) {
        if (stackUseOf(M.bytesOf(Source)).Size)
          return true;
        ++Steps;
      }
    return false;
  }

  const Module &M;
  const Function &F;
  FunctionRows Rows;
  std::vector<Doubt> Result;
};

} // namespace

void findDestroyed(Module &M) {
  for (bool HasChanged = true; std::exchange(HasChanged, false);)
    for (Function &F : M.Functions) {
      if (!F.isMoved() || F.Destroys == (Followed & ~F.Input))
        continue;
      RegisterSet Found = F.Changes;
      for (const Block &B : F.Blocks)
        Found |= destroyedIn(M, F, B);
      Found &= Followed & ~F.Input;
      HasChanged |= std::exchange(F.Destroys, Found) != Found;
    }
}

std::vector<Doubt> findDoubts(const Module &M, const Function &F) {
  return DoubtFinder(M, F).run();
}

} // namespace footfall::rewrite

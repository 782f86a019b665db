// The calling convention is trusted very little. A compiler keeps values in
// "caller-saved" registers across a call to a function that it knows (GCC's
// -fipa-ra), and there are conventions that pass or preserve nearly anything.
// So every register is live at a call and at a return, apart from the two that
// probes want most: %r10 and %r11.
//
// Those two are followed from function to function. First comes what each takes
// as input, such as a static chain. Then, from the callers down, comes what
// each has to leave intact. The loader's lazy binding destroys both, so neither
// lives across a call to an imported function.

#include "rewrite/analyse/Liveness.h"
#include "rewrite/analyse/Callees.h"
#include "rewrite/analyse/Doubts.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

constexpr RegisterSet Assumed = AllRegisters & ~Followed;

class Solver {
public:
  /// With \p OnlyCertain, it finds what the function is seen to read.
  Solver(const Module &M, const Function &F, bool OnlyCertain)
      : M(M), F(F),
        Doubts(OnlyCertain ? ArrayRef<Doubt>() : ArrayRef(F.Doubts)),
        AtExit(OnlyCertain ? 0 : Assumed | F.Output) {
    for (const Block &B : F.Blocks)
      if (B.IsInTable)
        InTables |= B.LiveIn;
  }

  /// Calls Visit(instruction, before, after), from the block's end backwards.
  template <typename Visitor>
  RegisterSet walk(const Block &B, Visitor Visit) const {
    RegisterSet Live = 0;
    for (Index Next : {B.Next, B.Taken})
      Live |= Next == None ? 0 : F.Blocks[Next].LiveIn;
    if (F.runsOff(B))
      Live |= AtExit ? AtExit | (F.Changes & Followed) | AllFlags : 0;
    for (Index I = B.End; I-- != B.First;) {
      const Doubt D = Doubts.empty() ? Doubt() : Doubts[I];
      const RegisterSet After = Live & ~RegisterSet{D.UnsetAfter};
      Live = before(F.Code[I], After, D.MayPass) & ~RegisterSet{D.UnsetBefore};
      Visit(I, Live, After);
    }
    return Live;
  }

  void solve(MutableArrayRef<Block> Blocks) {
    InTables = 0;
    for (Block &B : Blocks)
      B.LiveIn = 0;
    for (bool Changed = true; std::exchange(Changed, false);)
      for (Block &B : reverse(Blocks)) {
        RegisterSet Live = walk(B, [](auto...) {});
        Changed |= std::exchange(B.LiveIn, Live) != Live;
        InTables |= B.IsInTable ? Live : 0;
      }
  }

  RegisterSet inTables() const { return InTables; }

private:
  RegisterSet acrossCall(const Instruction &I, RegisterSet After,
                         RegisterSet Doubtful) const {
    After &= AllRegisters;
    if (const Function *Known = M.destinationOf(I); Known && Known->isMoved())
      return (Known->CanReturn ? After : 0) | Assumed | Known->Input;
    bool IsDirect = I.TargetUse == Use::Goes;
    // Code that stays may take a static chain that this function only passes
    // on.
    if (IsDirect && !M.isInPlt(I.Target))
      return After | AllRegisters;
    return (IsDirect ? After & ~Followed : After) | Assumed | Doubtful |
           I.Reads;
  }

  RegisterSet before(const Instruction &I, RegisterSet After,
                     RegisterSet Doubtful) const {
    switch (I.Kind) {
    case Flow::Call:
    case Flow::IndirectCall:
      return acrossCall(I, After, Doubtful);
    case Flow::Return:
      return AtExit;
    case Flow::IndirectJump:
      return acrossCall(I, AtExit, Doubtful) | InTables;
    case Flow::Jump:
    case Flow::Branch:
      if (!F.holdsTargetOf(I))
        After |= acrossCall(I, AtExit, Doubtful);
      [[fallthrough]];
    case Flow::Next:
    case Flow::Stop:
      return (After & ~I.Kills) | I.Reads;
    }
    llvm_unreachable("every flow is handled");
  }

  const Module &M;
  const Function &F;
  ArrayRef<Doubt> Doubts;
  /// What a return needs.
  const RegisterSet AtExit;
  RegisterSet InTables = 0;
};

/// Calls Visit(instruction's index, callee) for direct calls and tail calls.
template <typename Visitor>
void forEachMovedCallee(Module &M, const Function &F, Visitor Visit) {
  for (auto [At, I] : enumerate(F.Code))
    if (I.TargetUse == Use::Goes && !F.holdsTargetOf(I))
      if (Function *Callee = M.functionAt(I.Target);
          Callee && Callee->isMoved())
        Visit(At, *Callee);
}

SetVector<Function *> movedFunctions(Module &M) {
  SetVector<Function *> All;
  for (Function &F : M.Functions)
    if (F.isMoved())
      All.insert(&F);
  return All;
}

void findInputs(Module &M) {
  std::vector<SmallVector<Function *, 2>> Callers(M.Functions.size());
  SetVector<Function *> Pending = movedFunctions(M);
  for (Function *F : Pending) {
    for (const Instruction &I : F->Code)
      F->Changes |= I.Changes;
    forEachMovedCallee(M, *F, [&](Index, Function &Callee) {
      Callers[&Callee - M.Functions.data()].push_back(F);
    });
  }
  while (!Pending.empty()) {
    Function &F = *Pending.pop_back_val();
    Solver(M, F, /*OnlyCertain=*/true).solve(F.Blocks);
    RegisterSet Input = F.Blocks[0].LiveIn & Followed;
    if (std::exchange(F.Input, Input) != Input)
      for (Function *Caller : Callers[&F - M.Functions.data()])
        Pending.insert(Caller);
  }
}

/// With -mcmodel=large every call is through a register, and GCC still counts
/// on what it knows of the callee. It runs on the blocks that findInputs
/// solved.
bool keepsValuesAcrossPointers(const Module &M, const Function &F) {
  constexpr uint8_t MovabsSize = 10;
  if (none_of(F.Code, [](const Instruction &I) {
        return I.Size == MovabsSize && I.TargetUse == Use::Mentions && I.Kills;
      }))
    return false;
  Solver Solved(M, F, /*OnlyCertain=*/true);
  bool Keeps = false;
  for (const Block &B : F.Blocks)
    Solved.walk(B, [&](Index I, RegisterSet, RegisterSet After) {
      Keeps |= F.Code[I].Kind == Flow::IndirectCall &&
               (After & Followed & F.Changes);
    });
  return Keeps;
}

/// It runs on the blocks that findInputs solved.
void addDoubts(Module &M, bool AnyMayBeKnown) {
  findDestroyed(M);
  for (Function *F : movedFunctions(M)) {
    F->Doubts = findDoubts(M, *F);
    // A callee may return something there.
    Solver Solved(M, *F, /*OnlyCertain=*/true);
    for (const Block &B : F->Blocks)
      Solved.walk(B, [&](Index I, RegisterSet Before, RegisterSet After) {
        F->Doubts[I].UnsetBefore &= AnyMayBeKnown ? 0 : ~Before;
        F->Doubts[I].UnsetAfter &= AnyMayBeKnown ? 0 : ~After;
      });
  }
}

void findOutputs(Module &M, bool AnyMayBeKnown) {
  for (Function &F : M.Functions) {
    // A function that saves a register takes it as input. An unknown caller can
    // also count on one that a leaf never touches.
    F.Output |=
        F.Input | (F.IsPublic && (!F.HasCalls || AnyMayBeKnown)
                       ? Followed & ~(AnyMayBeKnown ? F.Changes : F.Destroys)
                       : 0);
    if (!F.isMoved())
      forEachMovedCallee(
          M, F, [](Index, Function &Callee) { Callee.Output = Followed; });
  }
  for (SetVector<Function *> Pending = movedFunctions(M); !Pending.empty();) {
    Function &F = *Pending.pop_back_val();
    Solver(M, F, /*OnlyCertain=*/false).solve(F.Blocks);
    std::vector<RegisterSet> After = livenessIn(M, F).After;
    forEachMovedCallee(M, F, [&](Index I, Function &Callee) {
      RegisterSet Needed = !Callee.CanReturn    ? 0
                           : F.Code[I].isCall() ? After[I] & Followed
                                                : F.Output;
      if (Needed & ~std::exchange(Callee.Output, Callee.Output | Needed))
        Pending.insert(&Callee);
    });
  }
}

} // namespace

void findLiveness(Module &M) {
  findInputs(M);
  const bool AnyMayBeKnown = any_of(M.Functions, [&](const Function &F) {
    return keepsValuesAcrossPointers(M, F);
  });
  addDoubts(M, AnyMayBeKnown);
  findOutputs(M, AnyMayBeKnown);
}

Liveness livenessIn(const Module &M, const Function &F) {
  Solver Solved(M, F, /*OnlyCertain=*/false);
  std::vector<RegisterSet> All(F.Code.size(), AllRegisters | AllFlags);
  Liveness Result{All, All, Solved.inTables()};
  for (const Block &B : F.Blocks)
    Solved.walk(B, [&](Index I, RegisterSet Before, RegisterSet After) {
      Result.Before[I] = Before;
      Result.After[I] = After;
    });
  return Result;
}

} // namespace footfall::rewrite

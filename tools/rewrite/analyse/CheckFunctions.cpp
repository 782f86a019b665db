// Each check finds one way in which code can depend on where it is, or on
// something that a probe changes. A function that fails one stays as it was.

#include "rewrite/analyse/Callees.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::ELF;

namespace footfall::rewrite {
namespace {

/// Whether the flags as they are at \p From steer what follows.
bool needsFlags(const Function &F, Index From) {
  RegisterSet Unset = AllFlags;
  for (const Instruction &I : ArrayRef(F.Code).drop_front(From)) {
    // Reading them all is pushf, which may not care what they are.
    if ((I.Reads & Unset) && (I.Reads & AllFlags) != AllFlags)
      return true;
    Unset &= ~I.Kills;
    if (!Unset || I.Kind != Flow::Next)
      break;
  }
  return false;
}

class Checker {
public:
  explicit Checker(Module &M) : M(M) {
    for (const auto &[Place, R] : M.Relocations)
      if (const Section *S = M.File.sectionAt(Place);
          S && (S->sh_flags & SHF_EXECINSTR))
        Relocated.push_back(Place);
    sort(Relocated);
    for (const Section &S : M.File.sections())
      if (M.File.nameOf(S).starts_with("__rseq_cs"))
        append_range(Restartable, itemsIn<Address>(M.File.contents(S)));
    sort(Restartable);
  }

  void run() {
    ignoreCompiledProbes();
    for (Function &F : M.Functions) {
      for (const Part &P : F.Parts) {
        checkUnwinding(F, P);
        checkAddresses(F, P);
      }
      checkTransfers(F);
    }
    checkSplitStacks();
  }

private:
  /// Every probe of the pass mentions its function's descriptor. A static leaf
  /// has no probe, but its callers count it.
  void ignoreCompiledProbes() {
    const Section *Units = M.File.findSection(FOOTFALL_UNIT_SECTION);
    if (!Units)
      return;
    for (Function &F : M.Functions) {
      auto NamesUnit = [&](const Instruction &I) {
        return I.TargetUse != Use::None &&
               I.Target - Units->sh_addr < Units->sh_size;
      };
      if (none_of(F.Code, NamesUnit) && !F.symbol().starts_with("__footfall_"))
        continue;
      F.Is = Fate::Ignored;
      for (const Instruction &I : F.Code)
        if (Function *Leaf = M.destinationOf(I);
            Leaf && !Leaf->Symbols.empty() && Leaf->Symbols[0]->Object &&
            none_of(Leaf->Code, std::mem_fn(&Instruction::isCall)))
          Leaf->Is = Fate::Ignored;
    }
  }

  void checkUnwinding(Function &F, const Part &P) const {
    if (!P.Unwind)
      return;
    std::vector<Row> Rows = rowsOf(*P.Unwind);
    if (Rows.empty() || any_of(Rows, [](const Row &R) {
          return R.Base == NoRegister && R.Expression.empty();
        }))
      return F.refuse("its unwind table is in an unknown form");
    if (P.Unwind->Common->IsSignalFrame)
      return F.refuse("it is where signal handlers return");
    // Such as _start, which is entered with a jump.
    if (!rowAt(Rows, P.Begin).hasCaller())
      F.Is = Fate::Ignored;
    if (!P.Guards)
      return;
    Address Last = P.Begin;
    auto IsBound = [&](Address At) {
      return At >= std::exchange(Last, At) &&
             (At == P.End || (P.contains(At) && F.instructionAt(At) != None));
    };
    for (const GuardedRange &R : P.Guards->ranges())
      if (!IsBound(R.Begin) || !IsBound(R.End) ||
          (R.LandingPad && F.instructionAt(R.LandingPad) == None))
        F.refuse("its exception table does not match its code");
  }

  void checkAddresses(Function &F, const Part &P) const {
    if (!within(Relocated, P.Begin, P.End).empty())
      F.refuse("the loader changes its code");
    auto Inner = partition_point(
        M.Symbols, [&](const Symbol &S) { return S.Value <= P.Begin; });
    for (; Inner != M.Symbols.end() && Inner->Value < P.End; ++Inner)
      if (Inner->Type == STT_FUNC || Inner->IsExported)
        F.refuse("it has a second entry, " + Inner->Name);

    // In a file with fixed addresses, a stored one may be any number.
    bool IsSure = M.File.isPositionIndependent();
    if (!within(Restartable, P.Begin, P.End).empty() ||
        (IsSure && !within(M.Stored, P.Begin + 1, P.End).empty() &&
         !F.hasIndirectJump()))
      F.refuse("a table refers to places inside it");
    for (Address At : within(M.Computed, P.Begin + 1, P.End))
      if (IsSure && F.instructionAt(At) == None)
        F.refuse("the program reads or writes its code");
  }

  void checkTransfers(Function &F) {
    static constexpr StringLiteral Flags = "it passes the flags across a call";
    if (needsFlags(F, 0))
      F.refuse(Flags);
    std::vector<bool> IsTarget(F.Code.size() + 1);
    size_t NumExits = 0;
    for (const Instruction &I : F.Code) {
      if (!F.holdsTargetOf(I))
        NumExits += I.Kind != Flow::Next && I.Kind != Flow::Return;
      else if (Index To = F.instructionAt(I.Target); To != None)
        IsTarget[To] = true;
      else
        F.refuse("it jumps into the middle of an instruction");
    }
    if (NumExits > abi::MaxSlots)
      F.refuse("it has more than " + Twine(abi::MaxSlots) + " calls");

    for (auto [At, I] : enumerate(F.Code)) {
      if (!I.isCall() && (I.TargetUse != Use::Goes || F.holdsTargetOf(I)))
        continue;
      Function *Other = M.destinationOf(I);
      // What follows a call that never returns is some jump's target.
      bool Returns = I.isCall() && F.instructionAt(I.end()) == At + 1 &&
                     !IsTarget[At + 1] && !F.Code[At + 1].IsFiller;
      if ((Returns && needsFlags(F, At + 1)) ||
          (Other && needsFlags(*Other, 0))) {
        F.refuse(Flags);
        if (Other)
          Other->refuse(Flags);
      }
      // It calls the instruction after the next, on a new stack.
      if (calleeOf(M, I).Name.starts_with("__morestack")) {
        F.refuse("it was compiled with -fsplit-stack");
        OnSplitStacks.insert(&F);
      }
    }
  }

  /// What those call may have next to no stack left.
  void checkSplitStacks() {
    for (size_t Next = 0; Next != OnSplitStacks.size(); ++Next)
      for (const Instruction &I : OnSplitStacks[Next]->Code)
        if (Function *Callee = M.destinationOf(I);
            Callee && OnSplitStacks.insert(Callee))
          Callee->refuse("code that was compiled with -fsplit-stack calls it");
  }

  Module &M;
  std::vector<Address> Relocated, Restartable;
  SetVector<Function *> OnSplitStacks;
};

} // namespace

void checkFunctions(Module &M) { Checker(M).run(); }

} // namespace footfall::rewrite

// A call to another module goes through a word of the global offset table, at
// once or by way of a stub. That word's relocation has the callee's name.

#include "rewrite/analyse/Callees.h"

using namespace llvm;
using namespace llvm::ELF;

namespace footfall::rewrite {
namespace {

/// Linkers put an endbr64 or a move before the jump. Zero if there is none.
Address wordUsedByStub(const Module &M, Address At) {
  constexpr int LongestStub = 3;
  for (int Step = 0; Step != LongestStub; ++Step) {
    std::optional<Instruction> I = decode(M.File.bytesFrom(At), At);
    if (!I || I->Kind != Flow::Next)
      return I && I->Kind == Flow::IndirectJump && I->RelativeField ? I->Target
                                                                    : 0;
    At = I->end();
  }
  return 0;
}

Callee imported(const Relocation &Binding, Address Word) {
  StringRef Name = Binding.Symbol;
  Callee Result{abi::isApi(Name) ? Callee::Profiler : Callee::Imported, Name};
  Result.Around = abi::eventsAround(Name);
  Result.Pointer = Operand::at(Word);
  Result.Locks = abi::findNotedFunction(Name);
  // The program's own library may have a function of the same name.
  if (Binding.HasVersion)
    Result.Work = instrument::findLibraryWork(Name);
  return Result;
}

} // namespace

Callee calleeOf(const Module &M, const Instruction &I) {
  if (const Function *F = M.destinationOf(I))
    return {Callee::Local, F->symbol(), F};
  bool IsDirect = I.TargetUse == Use::Goes;

  Address Word = !IsDirect             ? (I.RelativeField ? I.Target : 0)
                 : M.isInPlt(I.Target) ? wordUsedByStub(M, I.Target)
                                       : 0;
  if (auto R = M.Relocations.find(Word); Word && R != M.Relocations.end()) {
    uint32_t Type = R->second.Type;
    if ((Type == R_X86_64_JUMP_SLOT || Type == R_X86_64_GLOB_DAT) &&
        !R->second.Symbol.empty())
      return imported(R->second, Word);
    // The loader never binds an ifunc of the module's own lazily.
    if (Type == R_X86_64_IRELATIVE)
      return {.Kind = Callee::Indirect, .Pointer = Operand::at(Word)};
  }
  if (!IsDirect)
    return {.Kind = Callee::Indirect,
            .Pointer = targetOperand(M.bytesOf(I), I.At)};
  ArrayRef<Symbol> Names = M.symbolsAt(I.Target);
  return {Callee::Local, Names.empty() ? M.nameFor(I.Target) : Names[0].Name};
}

} // namespace footfall::rewrite

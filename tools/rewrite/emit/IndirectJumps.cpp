// An entry is a 32-bit offset from the map. Every instruction has its own,
// since probes keep the same in every one, and the jump leaves that alone. Any
// other byte leads to the old code, which still works.

#include "rewrite/emit/IndirectJumps.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

using Entry = int32_t;

/// A jump to the entry is a tail call, unless a table has it as a loop's head.
Address firstMapped(const Function &F, const Part &P) {
  return P.Begin + (P.Begin == F.entry() && !F.Blocks[0].IsInTable);
}

class Translation {
public:
  Translation(Emitter &Out, const Function &F, Address Map, Operand Pointer,
              RegisterSet Live, RegisterSet LiveInTables)
      : Out(Out), F(F), Map(Map), Pointer(Pointer), KeepsFlags(Live & AllFlags),
        Final(Pointer.IsRegister && !(LiveInTables & setOf(Pointer.Base))
                  ? Pointer.Base
                  : NoRegister),
        S(Out, Live, F.UsesRedZone,
          {2, Pointer.registers(), KeepsFlags || Final == NoRegister}) {}

  void start(const std::function<void()> &Otherwise) const {
    if (KeepsFlags) {
      Out.pushFlags();
      Out.noteLowered(8);
      Out.pop(S.spareWord(1));
      Out.noteLowered(-8);
    }
    tryPart(0, Map, Otherwise);
  }

private:
  void tryPart(size_t Number, Address Entries,
               const std::function<void()> &Otherwise) const {
    if (Number == F.Parts.size()) {
      restoreFlags();
      S.release();
      return Otherwise();
    }
    const Part &P = F.Parts[Number];
    Address First = firstMapped(F, P);
    Register Target = S[0], Base = S[1];
    Out.load(Out.adjusted(Pointer), Target);
    Out.lea(Operand::at(First), Base);
    Out.subtract(Operand::of(Base), Target);
    Out.compareNumber(static_cast<int32_t>(P.End - First), Operand::of(Target));
    Out.jump(Out.stub([=, *this] {
      tryPart(Number + 1, Entries + (P.End - First) * sizeof(Entry), Otherwise);
    }),
             AboveOrEqual);
    Out.lea(Operand::at(Map), Base);
    Out.loadSigned32(
        {Base, static_cast<int64_t>(Entries - Map), Target, sizeof(Entry)},
        Target);
    Register Result = Final == NoRegister ? Target : Final;
    Out.lea({Base, 0, Target}, Result);
    restoreFlags();
    jumpTo(Result);
  }

  void restoreFlags() const {
    if (KeepsFlags) {
      Out.push(S.spareWord(1));
      Out.noteLowered(8);
      Out.popFlags();
      Out.noteLowered(-8);
    }
  }

  void jumpTo(Register Result) const {
    if (!S.isSaved(Result)) {
      S.release();
      return Out.jump(Operand::of(Result));
    }
    Operand Word = S.spareWord(0);
    Out.store(Result, Word);
    S.restoreRegisters();
    if (!S.hasLoweredStack())
      return Out.jump(Word);
    // A signal could overwrite the word once the stack pointer is back. Only a
    // return moves that and jumps in one step.
    Out.lowerStack(-Word.Offset);
    Out.ret(S.lowered() - Word.Offset - 8);
    Out.noteLowered(Word.Offset - S.lowered());
  }

  Emitter &Out;
  const Function &F;
  Address Map;
  Operand Pointer;
  bool KeepsFlags;
  /// The jump's own register, if the targets have no use for it.
  Register Final;
  Scratch S;
};

} // namespace

uint64_t jumpMapSize(const Function &F) {
  uint64_t Size = 0;
  for (const Part &P : F.Parts)
    Size += (P.End - firstMapped(F, P)) * sizeof(Entry);
  return F.HasTables ? Size : 0;
}

std::string makeJumpMap(const Function &F, Address Map,
                        ArrayRef<Address> NewPlaces) {
  std::vector<Entry> Entries;
  for (const Part &P : F.Parts)
    for (Index I = P.First; I != P.Last; ++I)
      for (Address At = std::max(F.Code[I].At, firstMapped(F, P));
           At < F.Code[I].end(); ++At)
        Entries.push_back(static_cast<Entry>(
            (At == F.Code[I].At && NewPlaces[I] ? NewPlaces[I] : At) - Map));
  return bytesOf(Entries).str();
}

void translateJump(Emitter &Out, const Function &F, Address Map,
                   Operand Pointer, RegisterSet Live, RegisterSet LiveInTables,
                   const std::function<void()> &Otherwise) {
  Translation(Out, F, Map, Pointer, Live, LiveInTables).start(Otherwise);
}

} // namespace footfall::rewrite

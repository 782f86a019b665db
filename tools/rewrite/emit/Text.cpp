// The old code stays, apart from one jump at each way in. Direct calls go
// straight to the new code, so only calls through pointers take that jump.

#include "rewrite/emit/Text.h"

using namespace llvm;

namespace footfall::rewrite {

static constexpr char Trap = '\xcc', Nop = '\x90';

Address Text::align() {
  Code.resize(alignTo(Code.size(), Alignment), Trap);
  return Base + Code.size();
}

/// Whether a patch from \p Begin to \p End would hide no other way in.
static bool hasRoom(const Function &F, Address Begin, Address End) {
  for (Address At = Begin + 1; At != End; ++At)
    if (Index I = F.instructionAt(At);
        I != None && F.blockStartingAt(I) != None)
      return false;
  return End <= F.partAt(Begin)->End;
}

MovedFunction Text::add(const Plan &P, const Surroundings &Around,
                        Address Stop) {
  const Function &F = *P.F;
  Address At = Entries[F.entry()] = align();
  MovedFunction Moved = moveFunction(M, P, Around, At, Transfers);
  Code += std::exchange(Moved.Code, {});

  // A breakpoint in the middle of the jump would send it astray.
  bool IsInTheWay =
      Stop - F.entry() < PatchSize && hasRoom(F, F.entry(), Stop + PatchSize);
  Patches.push_back({F.entry(), IsInTheWay ? Stop : F.entry(), At});
  Address EntryEnd = Patches.back().Jump + PatchSize;
  for (auto [I, To] : zip_equal(F.Labels, Moved.Labels))
    if (Address Old = F.Code[I].At; (Old < F.entry() || Old >= EntryEnd) &&
                                    hasRoom(F, Old, Old + PatchSize))
      Patches.push_back({Old, Old, To});
  return Moved;
}

Address Text::addStart(Imports Runtime, Address Units, Address UnitsEnd,
                       Address Next) {
  Emitter Out(Runtime);
  HelperCall Load(Out);
  for (auto [I, Bound] : enumerate(std::array{Units, UnitsEnd})) {
    Out.lea(Operand::at(Bound), R11);
    Out.store(R11, Load.word(I));
  }
  Load.call(abi::Helper::Load);
  Load.finish();
  Next ? Out.jumpOut(Next) : Out.ret();
  Address At = align();
  Code += Out.finish(At, Transfers);
  return At;
}

std::string Text::finish(Output &Out) {
  for (auto [Field, Target] : Transfers)
    if (auto Moved = Entries.find(Target); Moved != Entries.end()) {
      auto Distance = static_cast<int32_t>(Moved->second - (Field + 4));
      Code.replace(Field - Base, sizeof(Distance), bytesOf(Distance));
    }
  for (auto [Begin, Jump, Target] : Patches) {
    Assembler Patch;
    Patch.raw(std::string(Jump - Begin, Nop));
    Patch.jumpOut(Target);
    Out.patch(Begin, Patch.finish(Begin, Transfers));
  }
  return std::move(Code);
}

} // namespace footfall::rewrite

// The old code stays, apart from one jump at each way in. Direct calls go
// straight to the new code, so only calls through pointers take that jump.

#include "rewrite/emit/Text.h"

using namespace llvm;

namespace footfall::rewrite {

Address Text::align() {
  constexpr char Trap = '\xcc';
  Code.resize(alignTo(Code.size(), Alignment), Trap);
  return Base + Code.size();
}

/// Whether a jump at instruction \p I would hide no other way into the code.
static bool hasRoomAt(const Function &F, Index I) {
  Address Begin = F.Code[I].At, End = Begin + PatchSize;
  if (End > F.partAt(Begin)->End || Begin - F.entry() < PatchSize)
    return false;
  for (++I; I != F.Code.size() && F.Code[I].At - Begin < PatchSize; ++I)
    if (F.blockStartingAt(I) != None)
      return false;
  return true;
}

MovedFunction Text::add(const Plan &P, const Surroundings &Around) {
  const Function &F = *P.F;
  Address At = Entries[F.entry()] = align();
  MovedFunction Moved = moveFunction(M, P, Around, At, Transfers);
  Code += std::exchange(Moved.Code, {});
  for (auto [I, To] : zip_equal(F.Labels, Moved.Labels))
    if (hasRoomAt(F, I))
      Labels[F.Code[I].At] = To;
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
  for (auto [Old, New] :
       concat<std::pair<const Address, Address>>(Entries, Labels)) {
    Assembler Patch;
    Patch.jumpOut(New);
    Out.patch(Old, Patch.finish(Old, Transfers));
  }
  return std::move(Code);
}

} // namespace footfall::rewrite

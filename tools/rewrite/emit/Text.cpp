// The old code stays, apart from one jump at each way in. Direct calls go
// straight to the new code, unless the program may hook the callee. Then they
// take that jump too, or whatever has been written over it, unless they take a
// shortcut.

#include "rewrite/emit/Text.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace footfall::rewrite {

static constexpr char Trap = '\xcc', Nop = '\x90', ShortJump = '\xeb';

/// The bytes from \p At to where an instruction starts, or the part ends.
static uint64_t restOfInstruction(const Function &F, Address At) {
  Address End = At;
  while (F.Parts[0].contains(End) && F.instructionAt(End) == None)
    ++End;
  return End - At;
}

Address Text::align() {
  Code.resize(alignTo(Code.size(), Alignment), Trap);
  return Base + Code.size();
}

MovedFunction Text::add(const Plan &P, const Surroundings &Around) {
  const Function &F = *P.F;
  MovedFunction Moved = moveFunction(M, P, Around, align(), Transfers);
  Entries[F.entry()] = Moved.Parts.front().Begin;
  if (Moved.Shortcut)
    Shortcuts[F.entry()] = Moved.Shortcut->Begin;
  Code += std::exchange(Moved.Code, {});
  for (auto [I, To] : zip_equal(F.Labels, Moved.Labels))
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
  DenseSet<Address> Hookable;
  for (const Function &F : M.Functions)
    for (const Patch &P : F.Patches)
      if (const Function *To = M.functionAt(P.For); To && To->MayBeHooked) {
        Hookable.insert(P.For);
        // A hook decodes the instructions that it displaces.
        if (To == &F)
          Out.patch(P.end(), std::string(restOfInstruction(F, P.end()), Nop));
      }
  for (const Function &F : M.Functions)
    for (auto [Begin, Jump, For, IsIsland] : F.Patches) {
      Assembler Patch;
      Patch.raw(std::string(Jump - Begin, Nop));
      Patch.jumpOut((Entries.contains(For) ? Entries : Labels).at(For));
      std::vector<Transfer> Settled;
      Out.patch(Begin, Patch.finish(Begin, Settled));
      if (IsIsland)
        Out.patch(For,
                  std::string{ShortJump, static_cast<char>(Begin - For - 2)});
    }
  for (auto [Field, Target, Is] : Transfers) {
    constexpr size_t Size = sizeof(int32_t);
    auto LeadTo = [&](Address New) {
      auto Distance = static_cast<int32_t>(New - (Field + Size));
      Code.replace(Field - Base, Size, bytesOf(Distance));
    };
    if (Is == Transfer::OfBytes)
      copy(Out.patchedFrom(Target).take_front(Size), &Code[Field - Base]);
    else if (Is == Transfer::ToShortcut)
      LeadTo(Shortcuts.at(Target));
    else if (auto Moved = Entries.find(Target);
             Moved != Entries.end() && !Hookable.contains(Target))
      LeadTo(Moved->second);
  }
  return std::move(Code);
}

std::optional<std::string> patchedUnwindProgram(const Function &F) {
  const Fde *Old = F.Parts[0].Unwind;
  // A label's patch is in the frame that the table describes, and one jump at
  // the entry is too.
  auto IsEntry = [&](const Patch &P) {
    return P.For == F.entry() || !F.partAt(P.For);
  };
  if (!Old || none_of(F.Patches, [&](const Patch &P) {
        return IsEntry(P) && (P.Jump != P.Begin || P.For != F.entry());
      }))
    return std::nullopt;

  std::vector<Row> Rows = rowsOf(*Old);
  const Row AtEntry = Row::atEntry();
  RowWriter Out(*Old->Common, Rows.front(), Old->Begin);
  for (Address At = Old->Begin; At != Old->End; ++At) {
    bool IsPatched = any_of(F.Patches, [&](const Patch &P) {
      return IsEntry(P) && At >= P.Begin && At < P.end();
    });
    Out.add(At, IsPatched ? AtEntry : rowAt(Rows, At), 0);
  }
  return Out.program();
}

} // namespace footfall::rewrite

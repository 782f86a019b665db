// Looking things up by their addresses.

#include "rewrite/analyse/Module.h"
#include "names/Addresses.h"

using namespace llvm;

namespace footfall::rewrite {

void Function::refuse(const Twine &Why) {
  if (isMoved()) {
    Is = Fate::Refused;
    Reason = Why.str();
  }
}

bool Function::hasIndirectJump() const {
  return any_of(
      Code, [](const Instruction &I) { return I.Kind == Flow::IndirectJump; });
}

const Part *Function::partAt(Address At) const {
  const Part *P = find_if(Parts, [&](const Part &P) { return P.contains(At); });
  return P == Parts.end() ? nullptr : P;
}

Index Function::instructionAt(Address At) const {
  const Part *P = partAt(At);
  if (!P)
    return None;
  ArrayRef Own = ArrayRef(Code).slice(P->First, P->Last - P->First);
  const Instruction *I =
      partition_point(Own, [&](const Instruction &I) { return I.At < At; });
  return I != Own.end() && I->At == At ? I - Code.data() : None;
}

Index Function::blockStartingAt(Index Instruction) const {
  auto B = partition_point(
      Blocks, [&](const Block &B) { return B.First < Instruction; });
  return B != Blocks.end() && B->First == Instruction ? B - Blocks.begin()
                                                      : None;
}

const Function *Module::functionAt(Address At) const {
  auto F = partition_point(Functions,
                           [&](const Function &F) { return F.entry() < At; });
  return F != Functions.end() && F->entry() == At ? &*F : nullptr;
}

ArrayRef<Symbol> Module::symbolsAt(Address At) const {
  auto First =
      partition_point(Symbols, [&](const Symbol &S) { return S.Value < At; });
  return ArrayRef(Symbols)
      .drop_front(First - Symbols.begin())
      .take_while([&](const Symbol &S) { return S.Value == At; });
}

bool Module::imports(ArrayRef<StringRef> Names) const {
  return any_of(Relocations, [&](const auto &Entry) {
    return is_contained(Names, Entry.second.Symbol);
  });
}

bool Module::isInPlt(Address At) const {
  const Section *S = File.sectionAt(At);
  StringRef Name = S ? File.nameOf(*S) : "";
  return Name.starts_with(".plt") || Name == ".iplt";
}

ArrayRef<Row> FunctionRows::of(const Part &P) {
  std::vector<Row> &Rows = ByPart[&P - F.Parts.data()];
  if (P.Unwind && Rows.empty())
    Rows = rowsOf(*P.Unwind);
  return Rows;
}

const Row *FunctionRows::at(Address At) {
  ArrayRef<Row> Rows = of(*F.partAt(At));
  return Rows.empty() ? nullptr : &rowAt(Rows, At);
}

StringRef Module::nameFor(Address At) const {
  return save(names::nameForAddress(File.path(), At));
}

ArrayRef<Address> within(ArrayRef<Address> Sorted, Address Begin, Address End) {
  const Address *First = lower_bound(Sorted, Begin);
  return {First, std::lower_bound(First, Sorted.end(), End)};
}

} // namespace footfall::rewrite

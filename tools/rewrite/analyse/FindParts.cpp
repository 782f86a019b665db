// The unwind tables give the bounds of nearly all code, even in a stripped
// file. Symbols add what was compiled without them. Other code is never looked
// at, and runs as it did.

#include "rewrite/analyse/Module.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::ELF;

namespace footfall::rewrite {
namespace {

bool namesCode(const Symbol &S) {
  return S.Type == STT_FUNC || S.Type == STT_NOTYPE || S.Type == STT_GNU_IFUNC;
}

/// Among aliases, the lowest is the name that the programmer would expect.
auto rankOf(const Symbol &S) {
  return std::tuple(!namesCode(S), S.Type != STT_FUNC,
                    S.Name.ends_with(".localalias"), !S.IsExported, S.IsLocal,
                    S.Name.find_first_not_of('_'), S.Name.size(), S.Name);
}

bool isCode(const Module &M, Address Begin, Address End) {
  const Section *S = M.File.sectionAt(Begin);
  return S && (S->sh_flags & SHF_EXECINSTR) && !M.isInPlt(Begin) &&
         End > Begin && End - Begin <= M.File.bytesFrom(Begin).size();
}

std::vector<Part> listParts(const Module &M) {
  std::vector<Part> Parts;
  if (M.Frames)
    for (const Fde &F : M.Frames->entries())
      if (isCode(M, F.Begin, F.End))
        Parts.push_back({F.Begin, F.End, &F});
  auto ByAddress = [](const Part &A, const Part &B) {
    return std::tie(A.Begin, A.End, A.Unwind) <
           std::tie(B.Begin, B.End, B.Unwind);
  };
  sort(Parts, ByAddress);

  std::vector<Part> More;
  for (const Symbol &S : M.Symbols) {
    Address End = S.Value + S.Size;
    auto After =
        partition_point(Parts, [&](const Part &P) { return P.Begin < End; });
    if (S.Type == STT_FUNC && isCode(M, S.Value, End) &&
        (After == Parts.begin() || After[-1].End <= S.Value) &&
        (More.empty() || More.back().Begin != S.Value))
      More.push_back({S.Value, End});
  }
  append_range(Parts, More);
  sort(Parts, ByAddress);
  return Parts;
}

void decodePart(const Module &M, Function &F) {
  Part &P = F.Parts.front();
  StringRef Bytes = M.File.bytesFrom(P.Begin).take_front(P.End - P.Begin);
  for (Address At = P.Begin; At != P.End; At = F.Code.back().end()) {
    std::optional<Instruction> I = decode(Bytes.drop_front(At - P.Begin), At);
    if (!I) {
      F.refuse("it has data, or an instruction that cannot be moved, at 0x" +
               utohexstr(At, /*LowerCase=*/true));
      break;
    }
    F.Code.push_back(*I);
  }
  F.Code.shrink_to_fit();
  P.Last = F.Code.size();

  if (Address At = P.Unwind ? P.Unwind->Handlers : 0) {
    P.Guards = Handlers::read(M.File.bytesFrom(At), At, P.Begin,
                              M.File.isPositionIndependent());
    if (!P.Guards)
      F.refuse("its exception table is in an unknown form");
  }
}

void findAddresses(Module &M) {
  bool IsFixed = !M.File.isPositionIndependent();
  for (const Function &F : M.Functions)
    for (const Instruction &I : F.Code)
      if (M.isAddressIn(I))
        M.Computed.push_back(I.Target);

  for (const Relocation &R : M.File.relocations()) {
    M.Relocations.emplace(R.Place, R);
    if (R.Type == R_X86_64_RELATIVE || R.Type == R_X86_64_IRELATIVE)
      M.Stored.push_back(R.Addend);
  }
  // Nothing marks an address that needs no relocation, so any word may be one.
  for (const Section &S : M.File.sections())
    if (IsFixed && (S.sh_flags & SHF_ALLOC) && !(S.sh_flags & SHF_EXECINSTR) &&
        is_contained(
            {SHT_PROGBITS, SHT_INIT_ARRAY, SHT_FINI_ARRAY, SHT_PREINIT_ARRAY},
            S.sh_type))
      for (Address Word : itemsIn<Address>(
               M.File.contents(S).substr(-S.sh_addr % sizeof(Address))))
        if (isCode(M, Word, Word + 1))
          M.Stored.push_back(Word);

  for (std::vector<Address> *List : {&M.Computed, &M.Stored}) {
    sort(*List);
    List->erase(llvm::unique(*List), List->end());
  }
}

} // namespace

Error findParts(Module &M, std::vector<Symbol> Symbols) {
  M.Symbols = std::move(Symbols);
  sort(M.Symbols, [](const Symbol &A, const Symbol &B) {
    return A.Value != B.Value ? A.Value < B.Value : rankOf(A) < rankOf(B);
  });
  if (const Section *S = M.File.findSection(".eh_frame")) {
    M.Frames = CallFrames::read(M.File.contents(*S), S->sh_addr);
    if (!M.Frames)
      return M.File.malformed("its unwind tables cannot be read");
  }

  Index Furthest = None;
  for (Part &P : listParts(M)) {
    Function &F = M.Functions.emplace_back();
    for (const Symbol &S : M.symbolsAt(P.Begin))
      if (namesCode(S))
        F.Symbols.push_back(&S);
    P.Symbol = F.Symbols.empty() ? M.nameFor(P.Begin) : F.Symbols[0]->Name;
    F.Parts.push_back(P);

    Function *Before = Furthest == None ? nullptr : &M.Functions[Furthest];
    if (Before && Before->Parts[0].End > P.Begin) {
      Before->refuse("it overlaps " + F.symbol());
      F.refuse("it overlaps " + Before->symbol());
    } else {
      decodePart(M, F);
    }
    if (!Before || Before->Parts[0].End < P.End)
      Furthest = M.Functions.size() - 1;
  }
  findAddresses(M);
  return Error::success();
}

} // namespace footfall::rewrite

// A target's name comes from the symbol tables of its module's file. That fails
// for an ifunc such as strcmp, whose chosen version has no symbol or one like
// __strcmp_avx2; then the name is that of a relocation that the loader resolved
// to the same place.

#include "measure/SymbolNames.h"
#include "arena/SearchTree.h"
#include "keeper/Subject.h"
#include "measure/SymbolFile.h"
#include "tree/Modules.h"
#include "waits/Locks.h"

namespace footfall::rt {
namespace {

bool needsName(const Symbol *S) {
  return S && __atomic_load_n(&S->State, __ATOMIC_RELAXED) == Symbol::Unnamed;
}

bool lacksPublicName(const Symbol *S) {
  return needsName(S) && (!S->Name || arena::text(S->Name).startsWith("__"));
}

template <typename Predicate> bool anyNeedsName(Predicate Matches) {
  for (const Symbol *S = firstSymbol(); S; S = nextOf(S))
    if (lacksPublicName(S) && S->Module && Matches(*S))
      return true;
  return false;
}

void nameFromSymbolTables(const image::Module &M) {
  SymbolFile File(M.Path, M.BuildId);
  auto Visit = [&](const Elf64_Shdr &Table, const Elf64_Sym &Entry) {
    unsigned Type = ELF64_ST_TYPE(Entry.st_info);
    Symbol *S = Entry.st_value && (Type == STT_FUNC || Type == STT_NOTYPE)
                    ? findSymbol(arena::refOf(&M), Entry.st_value)
                    : nullptr;
    if (needsName(S))
      offerName(S->Name, File.nameOf(Table, Entry));
  };
  File.forEachEntry<Elf64_Sym>(SHT_DYNSYM, Visit);
  File.forEachEntry<Elf64_Sym>(SHT_SYMTAB, Visit);
}

Symbol *findSymbolAt(uint64_t Address) {
  for (const image::Module *M = firstModule(); M; M = nextOf(M))
    if (Address >= M->Begin && Address < M->End)
      return findSymbol(arena::refOf(M), Address - M->Bias);
  return nullptr;
}

void nameFromRelocations(const image::Module &M) {
  SymbolFile File(M.Path, M.BuildId);
  File.forEachEntry<Elf64_Rela>(SHT_RELA, [&](const Elf64_Shdr &Table,
                                              const Elf64_Rela &Entry) {
    if (!bindsSymbol(Table, Entry))
      return;
    Symbol *S = findSymbolAt(subject::read<uint64_t>(M.Bias + Entry.r_offset));
    if (!lacksPublicName(S))
      return;
    Elf64_Shdr Symbols = File.section(Table.sh_link);
    offerName(
        S->Name,
        File.nameOf(Symbols, File.symbol(Symbols, ELF64_R_SYM(Entry.r_info))));
  });
}

} // namespace

void nameSymbols() {
  locks::name();
  Symbol *Newest = firstSymbol();
  bool HasAny = false;
  for (Symbol *S = Newest; S; S = nextOf(S))
    if (needsName(S)) {
      indexSymbol(*S);
      HasAny = true;
    }
  if (!HasAny)
    return;
  subject::WithItsRights Rights(
      anyNeedsName([](const Symbol &) { return true; }));
  for (const image::Module *M = firstModule(); M; M = nextOf(M))
    if (anyNeedsName(
            [&](const Symbol &S) { return S.Module == arena::refOf(M); }))
      nameFromSymbolTables(*M);
  for (const image::Module *M = firstModule(); M; M = nextOf(M))
    if (M->IsInstrumented && anyNeedsName([](const Symbol &) { return true; }))
      nameFromRelocations(*M);
  // Relaxed: the state only saves work.
  for (Symbol *S = Newest; S; S = nextOf(S))
    if (needsName(S)) {
      S->Name = indexSymbol(*S).Name;
      __atomic_store_n(&S->State, Symbol::Searched, __ATOMIC_RELAXED);
    }
}

} // namespace footfall::rt

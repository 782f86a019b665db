// A function's name is that of a symbol at its start, and the name of a word of
// the GOT is that of its relocation. What is in that word says where a call by
// that name leads: to which module, and to which version of an ifunc.

#include "addresses/RoutineNames.h"
#include "addresses/Stack.h"
#include "arena/SearchTree.h"
#include "keeper/Subject.h"
#include "light/Mode.h"
#include "measure/SymbolFile.h"
#include "system/Buffer.h"
#include "system/LoadedModule.h"

using footfall::image::Routine;

namespace footfall::rt::routines {
namespace {

struct Callee {
  Ref Module;
  uint32_t NameHash;
};
/// Those from NumDone on are yet to be looked for.
constexpr uint32_t MostCallees = 4096;
Callee Callees[MostCallees];
uint32_t NumCallees, NumDone;

Table<Callee> calleesFrom(uint32_t First) {
  return {Callees + First, NumCallees - First};
}

bool contains(Table<Callee> List, Ref Module, uint32_t NameHash) {
  for (const Callee &Each : List)
    if (Each.Module == Module && Each.NameHash == NameHash)
      return true;
  return false;
}

/// \p Word is in the process's GOT.
void addImport(Slice Name, uint64_t Word) {
  auto Entry = subject::read<uint64_t>(Word);
  const mappings::Loaded *In = Entry ? mappings::find(Entry) : nullptr;
  uint64_t Start = In && In->File ? findUnwinding(In->Index, Entry).Start : 0;
  // Until the first call, the word leads back into the PLT.
  if (!Start || (In->Place.contains(Word) && Start != Entry))
    return;
  Ref Text = arena::addText(Name);
  if (auto *New = arena::allocateShared<Routine>()) {
    *New = {{}, arena::refOf(In->File), Text, Start - In->Bias, true};
    arena::publish(New, image::Kind::Routine);
  }
}

/// Calls Visit(name, relocation) for each word that the loader binds. There can
/// be thousands, so the tables are read whole.
template <typename Visitor>
void forEachBinding(const SymbolFile &File, Visitor Visit) {
  static Buffer ForSymbols, ForNames;
  auto ReadWhole = [&](const Elf64_Shdr &Section, Buffer &Room) {
    constexpr uint64_t Largest = uint64_t{256} << 20;
    uint64_t Size = smaller<uint64_t>(Section.sh_size, Largest);
    char *Bytes = Room.reserve(Size + 1);
    Size = Bytes ? File.read(Bytes, Size, Section.sh_offset) : 0;
    if (Bytes)
      Bytes[Size] = '\0';
    return Slice(Bytes, Size);
  };
  Slice Symbols, Names;
  File.forEachEntry<Elf64_Rela>(SHT_RELA, [&](const Elf64_Shdr &Table,
                                              const Elf64_Rela &Entry) {
    if (!bindsSymbol(Table, Entry))
      return;
    if (Symbols.empty()) {
      Elf64_Shdr Section = File.section(Table.sh_link);
      Symbols = ReadWhole(Section, ForSymbols);
      Names = ReadWhole(File.section(Section.sh_link), ForNames);
    }
    Slice Symbol = Symbols.drop(ELF64_R_SYM(Entry.r_info) * sizeof(Elf64_Sym));
    if (Symbol.size() >= sizeof(Elf64_Sym))
      Visit(Slice(Names
                      .drop(reinterpret_cast<const Elf64_Sym *>(Symbol.begin())
                                ->st_name)
                      .begin()),
            Entry);
  });
}

void findImports() {
  for (uint32_t First = NumDone; First != NumCallees; ++First) {
    Ref Module = Callees[First].Module;
    bool IsRepeated = false;
    for (uint32_t I = NumDone; I != First; ++I)
      IsRepeated |= Callees[I].Module == Module;
    const auto *M = arena::view().get<image::Module>(Module);
    if (IsRepeated || !M)
      continue;
    forEachBinding({M->Path, M->BuildId}, [&](Slice Name, const Elf64_Rela &R) {
      if (ELF64_R_TYPE(R.r_info) != R_X86_64_64 &&
          contains(calleesFrom(First), Module, hashOf(Name)))
        addImport(Name, M->Bias + R.r_offset);
    });
  }
  NumDone = NumCallees;
}

/// Calls Visit(word, resolver) for each word with no name that an ifunc of the
/// same file fills in, as in a static executable.
template <typename Visitor>
void forEachOwnIFunc(const SymbolFile &File, mappings::Binary &Of,
                     Visitor Visit) {
  File.forEachEntry<Elf64_Rela>(SHT_RELA, [&](auto &, const Elf64_Rela &R) {
    Routine *Word = ELF64_R_TYPE(R.r_info) == R_X86_64_IRELATIVE
                        ? hits::findRoutine(Of, R.r_offset, /*Add=*/false)
                        : nullptr;
    if (Routine *Resolver =
            Word && !Word->Name
                ? hits::findRoutine(Of, R.r_addend, /*Add=*/true)
                : nullptr)
      Visit(*Word, *Resolver);
  });
}

void nameRoutinesOf(mappings::Binary &Of) {
  SymbolFile File(Of.Path, Of.BuildId);
  if (arena::text(Of.BuildId).empty() && File.inode() != Of.Inode)
    return;
  const auto *M = arena::view().get<image::Module>(Of.Module);
  bool HasIFuncs = false;
  if (M && M->IsInstrumented) {
    forEachBinding(File, [&](Slice Name, const Elf64_Rela &R) {
      Routine *Word = hits::findRoutine(Of, R.r_offset, /*Add=*/false);
      if (!Word)
        return;
      // A light sample seldom has the slot that would name its callee.
      if (samplesStacks() && !Word->Name)
        addImport(Name, M->Bias + R.r_offset);
      offerName(Word->Name, Name);
    });
    forEachOwnIFunc(File, Of, [&](Routine &, Routine &) { HasIFuncs = true; });
  }
  auto Visit = [&](const Elf64_Shdr &Table, const Elf64_Sym &Entry) {
    unsigned Type = ELF64_ST_TYPE(Entry.st_info);
    if (Routine *Found =
            Entry.st_shndx && (Type == STT_FUNC || Type == STT_GNU_IFUNC)
                ? hits::findRoutine(Of, Entry.st_value, /*Add=*/false)
                : nullptr;
        Found && (!Found->Name || arena::refOf(Found) > Of.NamedUpTo))
      offerName(Found->Name, File.nameOf(Table, Entry));
  };
  File.forEachEntry<Elf64_Sym>(SHT_DYNSYM, Visit);
  File.forEachEntry<Elf64_Sym>(SHT_SYMTAB, Visit);
  if (HasIFuncs)
    forEachOwnIFunc(File, Of, [&](Routine &Word, const Routine &Resolver) {
      Word.Name = Resolver.Name;
      addImport(arena::text(Word.Name), M->Bias + Word.Offset);
    });
}

} // namespace

void reset() { NumCallees = NumDone = 0; }

void noteCallee(Ref Module, uint32_t NameHash) {
  if (NumCallees != MostCallees && !contains(calleesFrom(0), Module, NameHash))
    Callees[NumCallees++] = {Module, NameHash};
}

void name() {
  bool HasWork = NumDone != NumCallees;
  for (uint32_t I = 0; mappings::Binary *Each = mappings::binaryAt(I); ++I)
    HasWork |= Each->NewestRoutine != Each->NamedUpTo;
  if (!HasWork)
    return;
  subject::WithItsRights Rights(/*IsNeeded=*/true);
  mappings::beginRound(/*MayBeBehind=*/false);
  findImports();
  for (uint32_t I = 0; mappings::Binary *Each = mappings::binaryAt(I); ++I)
    if (Each->NewestRoutine != Each->NamedUpTo) {
      nameRoutinesOf(*Each);
      Each->NamedUpTo = Each->NewestRoutine;
    }
}

} // namespace footfall::rt::routines

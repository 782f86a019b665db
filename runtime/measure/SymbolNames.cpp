// A target's name comes from the symbol tables of its module's file. That fails
// for an ifunc such as strcmp, whose chosen version has no public symbol; then
// the name is that of a relocation that the loader resolved to the same place.
//
// Files are read, not mapped, so one that changes cannot fault the program.

#include "measure/SymbolNames.h"
#include "arena/SearchTree.h"
#include "keeper/Subject.h"
#include "tree/Modules.h"

#include <elf.h>

using footfall::image::Symbol;

namespace footfall::rt {
namespace {

/// Shared by all uses, which come one at a time.
char NameBuffer[4 * PageSize];
alignas(8) char TableBuffer[4 * PageSize];

class ElfFile {
public:
  explicit ElfFile(const image::Module &M)
      : File(M.Path ? arena::text(M.Path).begin() : "", O_RDONLY | O_NONBLOCK) {
    if (!read(Header, 0) || !hasBuildId(arena::text(M.BuildId)))
      Header.e_shnum = 0;
  }

  Elf64_Shdr section(uint32_t Index) const {
    Elf64_Shdr Section{};
    read(Section, Header.e_shoff + uint64_t{Index} * sizeof(Section));
    return Section;
  }

  /// Calls Visit(section, entry) for each entry of each section of one type.
  template <typename Entry, typename Visitor>
  void forEachEntry(uint32_t Type, Visitor Visit) const {
    constexpr uint64_t Step =
        sizeof(TableBuffer) - sizeof(TableBuffer) % sizeof(Entry);
    for (uint32_t Index = 0; Index != Header.e_shnum; ++Index) {
      Elf64_Shdr Table = section(Index);
      for (uint64_t At = 0; Table.sh_type == Type && At < Table.sh_size;
           At += Step) {
        uint64_t Size = read(TableBuffer, smaller(Step, Table.sh_size - At),
                             Table.sh_offset + At);
        if (!Size)
          break;
        for (uint64_t I = 0; I != Size / sizeof(Entry); ++I)
          Visit(Table, reinterpret_cast<const Entry *>(TableBuffer)[I]);
      }
    }
  }

  Elf64_Sym symbol(const Elf64_Shdr &Table, uint64_t Index) const {
    Elf64_Sym Entry{};
    read(Entry, Table.sh_offset + Index * sizeof(Entry));
    return Entry;
  }

  /// Without its version. Lasts until the next call.
  Slice nameOf(const Elf64_Shdr &Table, const Elf64_Sym &Entry) const {
    NameBuffer[read(NameBuffer, sizeof(NameBuffer) - 1,
                    section(Table.sh_link).sh_offset + Entry.st_name)] = '\0';
    return Slice(NameBuffer).takeWord("@");
  }

private:
  uint64_t read(void *To, uint64_t Size, uint64_t Offset) const {
    return larger(systemCall(SYS_pread64, File.get(), To, Size, Offset), 0L);
  }
  template <typename T> bool read(T &To, uint64_t Offset) const {
    return read(&To, sizeof(T), Offset) == sizeof(T);
  }

  /// Linkers put the note at the start. A rebuilt file would give wrong names.
  bool hasBuildId(Slice Id) const {
    return Id.empty() ||
           Slice(TableBuffer, read(TableBuffer, sizeof(TableBuffer), 0))
               .contains(Id);
  }

  Descriptor File;
  Elf64_Ehdr Header{};
};

bool needsName(const Symbol *S) {
  return S && __atomic_load_n(&S->State, __ATOMIC_RELAXED) == Symbol::Unnamed;
}

template <typename Predicate> bool anyNeedsName(Predicate Matches) {
  for (const Symbol *S = firstSymbol(); S; S = nextOf(S))
    if (needsName(S) && !S->Name && S->Module && Matches(*S))
      return true;
  return false;
}

/// Among aliases, prefers "malloc" to "__libc_malloc", and "free" to "cfree".
void offerName(Symbol &S, Slice Name) {
  Slice Old = arena::text(S.Name);
  auto Rank = [](Slice Text) {
    return Text.size() + (Text.startsWith("_") ? sizeof(NameBuffer) : 0);
  };
  if (!Name.empty() && (Old.empty() || Rank(Name) < Rank(Old)))
    S.Name = arena::addText(Name);
}

void nameFromSymbolTables(const image::Module &M) {
  ElfFile File(M);
  auto Visit = [&](const Elf64_Shdr &Table, const Elf64_Sym &Entry) {
    unsigned Type = ELF64_ST_TYPE(Entry.st_info);
    Symbol *S = Entry.st_value && (Type == STT_FUNC || Type == STT_NOTYPE)
                    ? findSymbol(arena::refOf(&M), Entry.st_value)
                    : nullptr;
    if (needsName(S))
      offerName(*S, File.nameOf(Table, Entry));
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
  ElfFile File(M);
  File.forEachEntry<Elf64_Rela>(SHT_RELA, [&](const Elf64_Shdr &Table,
                                              const Elf64_Rela &Entry) {
    uint64_t Type = ELF64_R_TYPE(Entry.r_info);
    if (!(Table.sh_flags & SHF_ALLOC) ||
        (Type != R_X86_64_GLOB_DAT && Type != R_X86_64_JUMP_SLOT &&
         Type != R_X86_64_64))
      return;
    Symbol *S = findSymbolAt(subject::read<uint64_t>(M.Bias + Entry.r_offset));
    if (!needsName(S) || S->Name)
      return;
    Elf64_Shdr Symbols = File.section(Table.sh_link);
    offerName(*S, File.nameOf(Symbols,
                              File.symbol(Symbols, ELF64_R_SYM(Entry.r_info))));
  });
}

} // namespace

void nameSymbols() {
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

// Finds segments, notes, symbols and relocations in a mapped module. The loader
// has already relied on these tables, so they are not checked again.

#include "system/LoadedModule.h"

namespace footfall::rt {
namespace {

constexpr uint64_t AllBuckets = UINT64_MAX;

template <typename T> T *findTable(const link_map &Module, int64_t Tag) {
  // The loader adds the bias in place, unless the section is read-only.
  uint64_t At = findTag(Module, Tag);
  return pointerTo<T>(At && At < Module.l_addr ? At + Module.l_addr : At);
}

/// The symbols that may have a name with this GNU hash.
Table<Elf64_Sym> findHashed(const link_map &Module, uint64_t Hash) {
  auto *Symbols = findTable<Elf64_Sym>(Module, DT_SYMTAB);
  const auto *Words = findTable<uint32_t>(Module, DT_GNU_HASH);
  if (!Words) {
    Words = findTable<uint32_t>(Module, DT_HASH);
    return {Symbols, Words ? Words[1] : 0};
  }
  uint32_t NumBuckets = Words[0], FirstHashed = Words[1];
  Table<const uint32_t> Buckets{Words + 4 + 2 * Words[2], NumBuckets};
  const uint32_t *Chains = Buckets.end();
  if (Hash != AllBuckets && NumBuckets)
    Buckets = {Buckets.First + Hash % NumBuckets, 1};
  uint32_t Last = 0;
  for (uint32_t Start : Buckets)
    Last = larger(Last, Start);
  if (!Last)
    return {};
  uint32_t Begin = Hash == AllBuckets ? FirstHashed : Last;
  while (!(Chains[Last - FirstHashed] & 1))
    ++Last;
  return {Symbols + Begin, Last + 1 - Begin};
}

/// \p Visit takes a relocation, and the name of its symbol.
template <typename Visitor>
void forEachReference(const link_map &Module, Visitor Visit) {
  const auto *Symbols = findTable<Elf64_Sym>(Module, DT_SYMTAB);
  auto VisitAll = [&](int64_t Start, int64_t Size) {
    for (const Elf64_Rela &R :
         Table<Elf64_Rela>{findTable<Elf64_Rela>(Module, Start),
                           findTag(Module, Size) / sizeof(Elf64_Rela)})
      if (uint64_t Index = ELF64_R_SYM(R.r_info))
        Visit(R, nameOf(Module, Symbols[Index]));
  };
  VisitAll(DT_RELA, DT_RELASZ);
  VisitAll(DT_JMPREL, DT_PLTRELSZ);
}

} // namespace

int rightsOf(const Elf64_Phdr &Segment) {
  return (Segment.p_flags & PF_R ? PROT_READ : 0) |
         (Segment.p_flags & PF_W ? PROT_WRITE : 0) |
         (Segment.p_flags & PF_X ? PROT_EXEC : 0);
}

const Elf64_Phdr *Segments::find(uint32_t Type) const {
  for (const Elf64_Phdr &S : *this)
    if (S.p_type == Type)
      return &S;
  return nullptr;
}

uint64_t Segments::limit() const {
  uint64_t Limit = 0;
  for (const Elf64_Phdr &S : *this)
    if (S.p_type == PT_LOAD)
      Limit = larger(Limit, S.p_vaddr + S.p_memsz);
  return roundUp(Limit, PageSize);
}

int Segments::rightsAt(uint64_t Offset) const {
  // The loader rounds both ends down.
  if (const Elf64_Phdr *Sealed = find(PT_GNU_RELRO);
      Sealed && Offset / PageSize >= Sealed->p_vaddr / PageSize &&
      Offset / PageSize < (Sealed->p_vaddr + Sealed->p_memsz) / PageSize)
    return PROT_READ;
  for (const Elf64_Phdr &S : *this)
    if (S.p_type == PT_LOAD && Offset - S.p_vaddr < S.p_memsz)
      return rightsOf(S);
  return PROT_NONE;
}

Slice findNote(Segments Headers, uint64_t Bias, Slice Owner, uint32_t Type) {
  // mold puts all notes in one segment, whose alignment then says nothing.
  // Those that ask for 8 have no padding.
  constexpr uint64_t Padding = 4;
  for (const Elf64_Phdr &S : Headers) {
    uint64_t At = Bias + S.p_vaddr, End = At + S.p_memsz;
    while (S.p_type == PT_NOTE && At + sizeof(Elf64_Nhdr) <= End) {
      const auto *Note = pointerTo<Elf64_Nhdr>(At);
      uint64_t Contents = roundUp(At + sizeof(*Note) + Note->n_namesz, Padding);
      if (Note->n_type == Type && Contents + Note->n_descsz <= End &&
          Note->n_namesz == Owner.size() + 1 &&
          Slice(pointerTo<char>(At + sizeof(*Note)), Owner.size()) == Owner)
        return {pointerTo<char>(Contents), Note->n_descsz};
      At = roundUp(Contents + Note->n_descsz, Padding);
    }
  }
  return {};
}

uint64_t findTag(const link_map &Module, int64_t Tag) {
  for (const Elf64_Dyn *D = Module.l_ld; D && D->d_tag != DT_NULL; ++D)
    if (D->d_tag == Tag)
      return D->d_un.d_val;
  return 0;
}

Table<Elf64_Sym> exportsOf(const link_map &Module) {
  return findHashed(Module, AllBuckets);
}

const char *nameOf(const link_map &Module, const Elf64_Sym &Symbol) {
  return findTable<char>(Module, DT_STRTAB) + Symbol.st_name;
}

void *findDefinition(const link_map &Module, Slice Name, bool MayBeOld) {
  constexpr uint16_t OldVersion = 0x8000;
  const auto *Symbols = findTable<Elf64_Sym>(Module, DT_SYMTAB);
  const auto *Versions =
      MayBeOld ? nullptr : findTable<uint16_t>(Module, DT_VERSYM);
  uint32_t Hash = 5381;
  for (unsigned char C : Name)
    Hash = Hash * 33 + C;
  for (const Elf64_Sym &S : findHashed(Module, Hash))
    if (S.st_shndx != SHN_UNDEF &&
        !(Versions && (Versions[&S - Symbols] & OldVersion)) &&
        Name == nameOf(Module, S))
      return pointerTo<void>(Module.l_addr + S.st_value);
  return nullptr;
}

bool refersTo(const link_map &Module, Slice Name) {
  bool Found = false;
  forEachReference(Module, [&](const Elf64_Rela &, const char *Each) {
    Found |= Name == Each;
  });
  return Found;
}

bool overwrite(const link_map &Module, Segments Headers, uint64_t &Word,
               uint64_t Value) {
  if (Word == Value)
    return true;
  int Rights = Headers.rightsAt(addressOf(&Word) - Module.l_addr);
  auto Protect = [&](int New) {
    return (Rights & PROT_WRITE) ||
           systemCall(SYS_mprotect, addressOf(&Word) / PageSize * PageSize,
                      PageSize, New) == 0;
  };
  if (!Protect(Rights | PROT_WRITE))
    return false;
  Word = Value;
  Protect(Rights);
  return true;
}

void rebindGot(const link_map &Module, Segments Headers,
               uint64_t (*Rebind)(const char *, uint64_t), bool WithData) {
  forEachReference(Module, [&](const Elf64_Rela &R, const char *Name) {
    uint64_t Type = ELF64_R_TYPE(R.r_info);
    if (Type != R_X86_64_GLOB_DAT && Type != R_X86_64_JUMP_SLOT &&
        !(WithData && Type == R_X86_64_64 &&
          R.r_offset % sizeof(uint64_t) == 0))
      return;
    uint64_t &Word = *pointerTo<uint64_t>(Module.l_addr + R.r_offset);
    overwrite(Module, Headers, Word, Rebind(Name, Word));
  });
}

} // namespace footfall::rt

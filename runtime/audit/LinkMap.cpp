// The private fields move between releases of glibc, so they are found by their
// values: a library's device and inode numbers, and a pointer to the directory
// in its name. Every program loads a library that shows both, libc.

#include "LinkMap.h"
#include "Files.h"

using namespace footfall::rt;

namespace footfall::audit {
namespace {

/// Twice the size of the whole structure in glibc 2.36.
constexpr uint64_t SearchLimit = 2400;

uint64_t FileIdOffset, OriginOffset;

template <typename T> T *fieldAt(link_map &Module, uint64_t Offset) {
  return pointerTo<T>(addressOf(&Module) + Offset);
}

/// \p Address may be any number.
bool holdsString(uint64_t Address, Slice Text) {
  auto CanRead = [](uint64_t Byte) { return isReadable(Byte & ~uint64_t{7}); };
  return Address >= PageSize && CanRead(Address) &&
         CanRead(Address + Text.size()) &&
         Slice(pointerTo<char>(Address), Text.size()) == Text &&
         *pointerTo<char>(Address + Text.size()) == '\0';
}

uint64_t findFileId(link_map &Library, FileId File) {
  for (uint64_t At = sizeof(link_map);
       At != SearchLimit && isReadable(addressOf(&Library) + At + 8); At += 8)
    if (*fieldAt<FileId>(Library, At) == File)
      return At;
  return 0;
}

/// It is a little before the file's numbers.
uint64_t findOrigin(link_map &Library) {
  Slice Directory = directoryOf(Library.l_name);
  for (uint64_t At = FileIdOffset; At >= sizeof(link_map); At -= 8)
    if (holdsString(*fieldAt<uint64_t>(Library, At), Directory))
      return At;
  return 0;
}

uint64_t findValue(const link_map &Module, int64_t Tag) {
  for (const Elf64_Dyn *D = Module.l_ld; D && D->d_tag != DT_NULL; ++D)
    if (D->d_tag == Tag)
      return D->d_un.d_val;
  return 0;
}

template <typename T> const T *findTable(const link_map &Module, int64_t Tag) {
  // The loader adds the bias in place, unless the section is read-only.
  uint64_t At = findValue(Module, Tag);
  return pointerTo<T>(At && At < Module.l_addr ? At + Module.l_addr : At);
}

struct Range {
  uint32_t Begin = 0, End = 0;
};

/// The entries of the symbol table that may have this name.
Range findCandidates(const link_map &Module, Slice Name) {
  const auto *Table = findTable<uint32_t>(Module, DT_GNU_HASH);
  if (!Table) {
    Table = findTable<uint32_t>(Module, DT_HASH);
    return {0, Table ? Table[1] : 0};
  }
  uint32_t NumBuckets = Table[0], FirstHashed = Table[1], Hash = 5381;
  const uint32_t *Buckets = Table + 4 + 2 * Table[2];
  const uint32_t *Chains = Buckets + NumBuckets;
  for (unsigned char C : Name)
    Hash = Hash * 33 + C;
  uint32_t Begin = NumBuckets ? Buckets[Hash % NumBuckets] : 0, Last = Begin;
  if (!Begin)
    return {};
  while (!(Chains[Last - FirstHashed] & 1))
    ++Last;
  return {Begin, Last + 1};
}

} // namespace

void learnLayout(link_map &Library, FileId File) {
  if (!FileIdOffset && File != FileId{})
    FileIdOffset = findFileId(Library, File);
  if (!OriginOffset && Library.l_name[0] == '/')
    OriginOffset = findOrigin(Library);
}

bool knowsLayout() { return FileIdOffset && OriginOffset; }

FileId *fileIdOf(link_map &Module) {
  return FileIdOffset ? fieldAt<FileId>(Module, FileIdOffset) : nullptr;
}

char *originOf(link_map &Library) {
  constexpr uint64_t Unknown = ~uint64_t{0};
  uint64_t Origin =
      OriginOffset ? *fieldAt<uint64_t>(Library, OriginOffset) : 0;
  return Origin == Unknown ? nullptr : pointerTo<char>(Origin);
}

link_map &firstBeside(link_map &Module) {
  link_map *First = &Module;
  while (First->l_prev)
    First = First->l_prev;
  return *First;
}

void *findDefinition(const link_map &Module, Slice Name) {
  constexpr uint16_t OldVersion = 0x8000;
  const auto *Symbols = findTable<Elf64_Sym>(Module, DT_SYMTAB);
  const auto *Names = findTable<char>(Module, DT_STRTAB);
  const auto *Versions = findTable<uint16_t>(Module, DT_VERSYM);
  Range Candidates = findCandidates(Module, Name);
  for (uint32_t I = Candidates.Begin; I != Candidates.End; ++I)
    if (Symbols[I].st_shndx != SHN_UNDEF &&
        !(Versions && (Versions[I] & OldVersion)) &&
        Name == Slice(Names + Symbols[I].st_name))
      return pointerTo<void>(Module.l_addr + Symbols[I].st_value);
  return nullptr;
}

void rebindGot(const link_map &Executable, Segments Table,
               uint64_t (*Rebind)(const char *, uint64_t)) {
  const auto *Symbols = findTable<Elf64_Sym>(Executable, DT_SYMTAB);
  const auto *Names = findTable<char>(Executable, DT_STRTAB);
  const auto *First = findTable<Elf64_Rela>(Executable, DT_RELA);
  uint64_t Count = findValue(Executable, DT_RELASZ) / sizeof(Elf64_Rela);
  const Elf64_Phdr *Sealed = Table.find(PT_GNU_RELRO);
  for (const Elf64_Rela *R = First; R != First + Count; ++R) {
    if (ELF64_R_TYPE(R->r_info) != R_X86_64_GLOB_DAT)
      continue;
    auto *Slot = pointerTo<uint64_t>(Executable.l_addr + R->r_offset);
    uint64_t New =
        Rebind(Names + Symbols[ELF64_R_SYM(R->r_info)].st_name, *Slot);
    uint64_t Page = R->r_offset / PageSize;
    auto Protect = [&](int Rights) {
      return systemCall(SYS_mprotect, Executable.l_addr + Page * PageSize,
                        PageSize, Rights) == 0;
    };
    if (New == *Slot || !Protect(PROT_READ | PROT_WRITE))
      continue;
    *Slot = New;
    // The loader rounds both ends down.
    if (Sealed && Page >= Sealed->p_vaddr / PageSize &&
        Page < (Sealed->p_vaddr + Sealed->p_memsz) / PageSize)
      Protect(PROT_READ);
  }
}

} // namespace footfall::audit

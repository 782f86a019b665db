// A sample is read some time after it was taken, and dlclose and dlopen may
// have put another library at its address by then. Threads that are being
// sampled report what they map, and when. For the others, a binary's first
// bytes are compared with what they were. A sample that is in doubt is left
// out.

#include "addresses/Mappings.h"
#include "arena/SearchTree.h"
#include "keeper/Subject.h"
#include "system/Buffer.h"
#include "system/LoadedModule.h"
#include "tree/Modules.h"

namespace footfall::rt::mappings {
namespace {

/// The program headers and the build id are among these.
constexpr uint64_t IdentitySize = 1024;
/// The keeper spends at most one part in this on reading the list of mappings.
constexpr uint64_t TimeOverSearch = 16;
constexpr uint64_t SearchAllowance = 10 * Millisecond;

struct Change {
  Range Place;
  uint64_t TimeNs;
};
constexpr uint32_t MostChanges = 256;
Change Changes[MostChanges];
uint64_t NumChanges;

/// Of a mapping.
struct Start {
  uint64_t Begin, Inode;
};
constexpr uint32_t MostFirsts = 256;
Start Firsts[MostFirsts];
uint32_t NumFirsts;

struct Known {
  Binary *File;
  /// The keeper's copy of its PT_GNU_EH_FRAME segment.
  Slice Index;
};

Buffer InProcess, Binaries;
uint32_t NumLoaded, NumKnown;
uint64_t Round, SearchedUntil;
bool IsBehind;

Loaded *table() { return reinterpret_cast<Loaded *>(InProcess.data()); }
Known *known() { return reinterpret_cast<Known *>(Binaries.data()); }

bool overlap(Range A, Range B) { return A.Begin < B.End && B.Begin < A.End; }

uint64_t identityAt(uint64_t Base) {
  char Bytes[IdentitySize] = {};
  subject::read(Base, Bytes, sizeof(Bytes));
  return image::fingerprintOf(Bytes, sizeof(Bytes));
}

struct Search {
  uint64_t Address;
  /// The last few mappings of a file's first page. lld's segments share it, and
  /// others can lie between a binary's segments.
  static constexpr uint64_t MostBases = 16;
  Start Bases[MostBases];
  uint64_t NumBases;
  Mapping Found;
  bool IsCode;
};
Path FoundName;

bool visitMapping(const Mapping &M, void *Erased) {
  auto &S = *static_cast<Search *>(Erased);
  if (!M.Offset && (M.Inode || M.Place.contains(S.Address)))
    S.Bases[S.NumBases++ % Search::MostBases] = {M.Place.Begin, M.Inode};
  S.Found = M;
  if (M.Place.End <= S.Address)
    return false;
  constexpr Slice Deleted = " (deleted)";
  S.IsCode = M.Place.contains(S.Address) && M.Rights.contains("x");
  FoundName.clear() << M.Name.take(
      M.Name.size() - (M.Name.endsWith(Deleted) ? Deleted.size() : 0));
  return true;
}

/// They last until the next call. None, unless an ELF header is at \p Base.
Segments readSegments(uint64_t Base) {
  constexpr uint16_t Most = 64;
  static Elf64_Phdr Headers[Most];
  auto Header = subject::read<Elf64_Ehdr>(Base);
  if (Slice(reinterpret_cast<const char *>(&Header), SELFMAG) != ELFMAG ||
      Header.e_phnum > Most)
    return {};
  __builtin_memset(Headers, 0, sizeof(Headers));
  subject::read(Base + Header.e_phoff, Headers,
                Header.e_phnum * sizeof(Elf64_Phdr));
  return {{Headers, Header.e_phnum}};
}

Slice readBuildId(Segments Headers, uint64_t Bias) {
  alignas(8) static char Notes[PageSize];
  for (const Elf64_Phdr &Segment : Headers) {
    if (Segment.p_type != PT_NOTE || Segment.p_filesz > sizeof(Notes) / 2)
      continue;
    subject::read(Bias + Segment.p_vaddr, Notes, Segment.p_filesz);
    Elf64_Phdr Copy = Segment;
    Copy.p_vaddr = 0;
    Copy.p_memsz = Copy.p_filesz;
    Slice Id = findNote({{&Copy, 1}}, addressOf(Notes), "GNU", NT_GNU_BUILD_ID);
    if (!Id.empty() && Id.size() <= Segment.p_filesz)
      return Id;
  }
  return {};
}

Ref moduleWith(uint64_t Bias, Slice BuildId) {
  for (const image::Module *M = firstModule(); M; M = nextOf(M))
    if (M->Bias == Bias && arena::text(M->BuildId) == BuildId &&
        (M->Begin || !M->Next))
      return arena::refOf(M);
  return 0;
}

void release(Slice Index) {
  if (!Index.empty())
    systemCall(SYS_munmap, Index.begin(), Index.size());
}

/// Takes \p Index over. Null when memory has run out.
const Known *findBinary(Slice BuildId, uint64_t Inode, Slice Index) {
  uint64_t Fingerprint = image::fingerprintOf(Index.begin(), Index.size());
  for (const Known &Each : Table<Known>{known(), NumKnown})
    if (const Binary &B = *Each.File;
        B.Fingerprint == Fingerprint && B.Inode == Inode &&
        arena::text(B.BuildId) == BuildId &&
        arena::text(B.Path) == FoundName.slice()) {
      release(Index);
      return &Each;
    }
  auto *New = Binaries.reserve<Known>(NumKnown + 1)
                  ? arena::allocateShared<Binary>()
                  : nullptr;
  if (!New) {
    release(Index);
    return nullptr;
  }
  New->Path = arena::addText(FoundName.slice());
  New->BuildId = arena::addText(BuildId);
  New->Fingerprint = Fingerprint;
  New->Inode = Inode;
  arena::publish(New, image::Kind::Binary);
  return &(known()[NumKnown++] = {New, Index});
}

Slice copyIndex(uint64_t Address, uint64_t Size) {
  constexpr uint64_t Largest = uint64_t{64} << 20;
  char *Copy = Size && Size <= Largest ? mapMemory(Size) : nullptr;
  if (Copy)
    subject::read(Address, Copy, Size);
  return {Copy, Copy ? Size : 0};
}

/// Fills \p Out in if \p Code is a part of the binary that starts at \p Base.
void describe(const Mapping &Code, uint64_t Base, Loaded &Out) {
  uint64_t Identity = identityAt(Base);
  Segments Headers = readSegments(Base);
  const Elf64_Phdr *First = Headers.find(PT_LOAD);
  uint64_t Bias = First ? Base - First->p_vaddr / PageSize * PageSize : 0;
  bool Fits = false;
  for (const Elf64_Phdr &Segment : Headers)
    Fits |= Segment.p_type == PT_LOAD && (Segment.p_flags & PF_X) &&
            Code.Place.Begin - Code.Offset ==
                Bias + Segment.p_vaddr - Segment.p_offset;
  if (!Fits)
    return;
  const Elf64_Phdr *Frames = Headers.find(PT_GNU_EH_FRAME);
  uint64_t IndexAt = Frames ? Bias + Frames->p_vaddr : 0;
  Slice Index = copyIndex(IndexAt, Frames ? Frames->p_filesz : 0);
  Slice BuildId = readBuildId(Headers, Bias);
  if (identityAt(Base) != Identity)
    return release(Index);
  const Known *Found = findBinary(BuildId, Code.Inode, Index);
  if (Found)
    Out = {{Base, Bias + Headers.limit()},
           Found->File,
           Bias,
           {Found->Index, IndexAt},
           Identity};
}

Loaded *search(uint64_t Address) {
  uint64_t Now = readClock();
  if (Now + SearchAllowance * TimeOverSearch < SearchedUntil ||
      !InProcess.reserve<Loaded>(NumLoaded + 1))
    return nullptr;
  Search S{Address};
  subject::searchMappings(visitMapping, &S);
  SearchedUntil =
      larger(SearchedUntil, Now) + (readClock() - Now) * TimeOverSearch;
  bool IsSure = !IsBehind;
  for (const Start &Each : Table<Start>{Firsts, NumFirsts})
    IsSure |= Each.Begin == S.Found.Place.Begin && Each.Inode == S.Found.Inode;
  if (!S.IsCode || !IsSure)
    return nullptr;
  Loaded &New = table()[NumLoaded];
  New = {S.Found.Place};
  for (const Start &Base : S.Bases)
    if (Base.Begin && Base.Inode == S.Found.Inode && !New.File)
      describe(S.Found, Base.Begin, New);
  // A library that is being loaded or unloaded is not generated code.
  if (!New.File && FoundName.slice().contains(".so"))
    return nullptr;
  New.Round = Round;
  New.IsNew = true;
  ++NumLoaded;
  return &New;
}

} // namespace

bool Loaded::hasProbes() const {
  const auto *M =
      File ? arena::view().get<image::Module>(File->Module) : nullptr;
  return M && M->IsInstrumented;
}

void reset() {
  for (uint32_t I = 0; I != NumKnown; ++I)
    release(known()[I].Index);
  NumChanges = SearchedUntil = NumLoaded = NumKnown = NumFirsts = 0;
}

void noteFirstMappings() {
  subject::searchMappings(
      [](const Mapping &M, void *) {
        if (M.Rights.contains("x"))
          Firsts[NumFirsts++] = {M.Place.Begin, M.Inode};
        return NumFirsts == MostFirsts;
      },
      nullptr);
}

void beginRound(bool MayBeBehind) {
  ++Round;
  IsBehind = MayBeBehind;
}

void noteChange(Range Place, uint64_t TimeNs) {
  Changes[NumChanges++ % MostChanges] = {Place, TimeNs};
  for (uint32_t I = NumLoaded; I--;)
    if (overlap(table()[I].Place, Place))
      table()[I] = table()[--NumLoaded];
}

bool hasChangedSince(uint64_t Address, uint64_t TimeNs) {
  if (NumChanges > MostChanges &&
      Changes[NumChanges % MostChanges].TimeNs > TimeNs)
    return true;
  for (uint64_t I = 0; I != smaller<uint64_t>(NumChanges, MostChanges); ++I)
    if (Changes[I].TimeNs > TimeNs && Changes[I].Place.contains(Address))
      return true;
  return false;
}

bool isStillThere(const Loaded &Code) {
  return !Code.File || identityAt(Code.Place.Begin) == Code.Identity;
}

const Loaded *find(uint64_t Address) {
  Loaded *Found = table();
  while (Found != table() + NumLoaded && !Found->Place.contains(Address))
    ++Found;
  if (Found == table() + NumLoaded) {
    Found = search(Address);
  } else if (Found->Round != Round && !isStillThere(*Found)) {
    noteChange(Found->Place, readClock());
    return nullptr;
  }
  if (!Found)
    return nullptr;
  Found->IsNew &= Found->Round == Round;
  Found->Round = Round;
  // A library's record is made by its first constructor.
  if (Binary *File = Found->File; File && !File->Module)
    File->Module = moduleWith(Found->Bias, arena::text(File->BuildId));
  return Found;
}

Binary *binaryAt(uint32_t Number) {
  return Number < NumKnown ? known()[Number].File : nullptr;
}

} // namespace footfall::rt::mappings

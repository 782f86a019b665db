// A program can have millions of locks. Past a limit, those that were made by
// one call share a record, and so do those that one call waits for.

#include "waits/Locks.h"
#include "arena/SearchTree.h"
#include "fork/Inheritance.h"
#include "keeper/Subject.h"
#include "measure/SymbolFile.h"
#include "system/LoadedModule.h"
#include "tree/Modules.h"
#include "waits/LockNotes.h"

using footfall::file::LockKind;

namespace footfall::rt::locks {
namespace {

constexpr uint32_t MostAddresses = 4096;

Ref All;
/// Those that have an address. From NumNamed on they are yet to be looked for.
struct Known {
  uint64_t Address;
  Lock *Record;
} Addressed[MostAddresses];
uint32_t NumAddressed, NumNamed;

Lock *make(Lock Like) {
  // A forked child has its parent's nodes only once it has used them.
  if (Like.Slot && Like.Slot < arena::inherited())
    inherit::nodeAround(Like.Slot);
  Like.Node = Like.Slot ? arena::refOf(ownerOf(arena::at<Slot>(Like.Slot))) : 0;
  Lock *New = arena::addShared(Like, image::Kind::Lock);
  if (New && Like.Address)
    Addressed[NumAddressed++] = {Like.Address, New};
  return New;
}

Lock *findLike(const Lock &Like, bool Add) {
  return findOrAdd<Lock>(
      All, mixHash(Like.Address, Like.Slot + Like.WaitedAt),
      [&](const Lock &L) {
        return L.Address == Like.Address && L.Slot == Like.Slot &&
               L.WaitedAt == Like.WaitedAt;
      },
      [&] { return Add ? make(Like) : nullptr; });
}

void nameThoseIn(const image::Module &M, Table<Known> New) {
  // The executable's record does not say where it ends.
  constexpr uint64_t LargestExecutable = uint64_t{4} << 30;
  Range Extent = M.Next ? Range{M.Begin, M.End}
                        : Range{M.Bias, M.Bias + LargestExecutable};
  Range Span{UINT64_MAX, 0};
  for (const Known &Each : New)
    if (Extent.contains(Each.Address))
      Span = {smaller(Span.Begin, Each.Address),
              larger(Span.End, Each.Address)};
  if (!Span.End)
    return;
  SymbolFile File(M.Path, M.BuildId);
  auto Visit = [&](const Elf64_Shdr &Table, const Elf64_Sym &Entry) {
    Range Variable{M.Bias + Entry.st_value,
                   M.Bias + Entry.st_value + Entry.st_size};
    if (ELF64_ST_TYPE(Entry.st_info) != STT_OBJECT || !Entry.st_shndx ||
        Variable.End <= Span.Begin || Variable.Begin > Span.End)
      return;
    for (auto [Address, Record] : New)
      if (Variable.contains(Address) && !Record->Name) {
        Record->Offset = Address - Variable.Begin;
        offerName(Record->Name, File.nameOf(Table, Entry));
      }
  };
  File.forEachEntry<Elf64_Sym>(SHT_SYMTAB, Visit);
  File.forEachEntry<Elf64_Sym>(SHT_DYNSYM, Visit);
}

} // namespace

void reset() { All = NumAddressed = NumNamed = 0; }

Lock *find(const Want &Wanted, const Sample &Waiter) {
  auto [Slot, IsProtected] =
      Wanted.Address ? notes::findMaking(Wanted.Address) : notes::Making();
  const LockKind Kind = IsProtected ? LockKind::Protected : Wanted.Kind;
  Lock Like{{.Address = Wanted.Address, .Slot = Slot, .Kind = Kind}};
  Lock *Found =
      Like.Address ? findLike(Like, NumAddressed != MostAddresses) : nullptr;
  if (!Found) {
    Like.Address = 0;
    Like.WaitedAt = Like.Slot ? 0 : Waiter.Slot;
    Found = findLike(Like, /*Add=*/true);
  }
  // From inside a library, one kind can look like a plainer one.
  if (Found && Found->Kind < Kind)
    Found->Kind = Kind;
  return Found;
}

void name() {
  if (NumNamed == NumAddressed)
    return;
  subject::WithItsRights Rights(/*IsNeeded=*/true);
  for (const image::Module *M = firstModule(); M; M = nextOf(M))
    nameThoseIn(*M, {Addressed + NumNamed, NumAddressed - NumNamed});
  NumNamed = NumAddressed;
}

} // namespace footfall::rt::locks

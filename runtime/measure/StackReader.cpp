// The thread runs on while its leases are read, and takes many of them again.
// Each has the stamp of its last change, and the thread's log has what was
// there before. So a stack is read as it was when its cursor was.

#include "measure/StackReader.h"
#include "arena/SearchTree.h"
#include "keeper/Subject.h"

namespace footfall::rt {
namespace {

constexpr uint32_t CacheBits = 16, Deepest = 4096;

/// Acquire: pairs with the store of a lease's new way.
Way load(const Way &From) {
  Way Copy{};
  __atomic_load(&From, &Copy, __ATOMIC_ACQUIRE);
  return Copy;
}

/// Its slot is zero if there is no log, or that has moved on too far.
Way wayAt(const Lease &L, const Way *Log, uint32_t NumLeases, bool &UsedLog) {
  // Stamps wrap round, and another thread's are anywhere.
  constexpr uint32_t Recent = 1 << 24;
  Way Found = load(L.Entered);
  for (uint32_t Limit = LengthOfLog; Found.Stamp - NumLeases < Recent;) {
    if (!Log || Found.Stamp - NumLeases >= Limit)
      return {};
    UsedLog = true;
    Limit = Found.Stamp - NumLeases;
    Found = load(Log[Found.Stamp % LengthOfLog]);
  }
  return Found;
}

} // namespace

Ref StackReader::coarseNodeAbove(Ref Place) {
  Known &Entry = Cache[mixHash(Place) >> (64 - CacheBits)];
  if (Entry.Place == Place)
    return Entry.Coarse;
  Ref At = arena::refOf(ownerOf(arena::at<Slot>(Place)));
  uint64_t Left = arena::committed() / sizeof(Node);
  const Node *N = nullptr;
  while ((N = arena::view().get<Node>(At)) && !(N->Flags & file::Coarse) &&
         Left--)
    At = N->Parent;
  Entry = {Place, N ? At : 0};
  return Entry.Coarse;
}

bool StackReader::read(const Thread &T, Ref Place, uint32_t NumLeases) {
  Depth = 0;
  if (!(arena::header().Losses & file::CoarseContexts))
    return true;
  if (!Cache) {
    Cache = reinterpret_cast<Known *>(
        mapMemory((sizeof(Known) << CacheBits) + Deepest * sizeof(Ref)));
    if (!Cache)
      return false;
    Slots = reinterpret_cast<Ref *>(Cache + (1 << CacheBits));
  }
  image::View Image = arena::view();
  const auto *Log = Image.get<Way>(T.Log, LengthOfLog * sizeof(Way));
  bool UsedLog = false;
  while (const auto *Coarse = Image.get<Node>(coarseNodeAbove(Place))) {
    const auto *L = (Coarse->Flags & file::Leased)
                        ? Image.get<Lease>(Coarse->Links[0])
                        : nullptr;
    Place = L ? wayAt(*L, Log, NumLeases, UsedLog).Slot : 0;
    if (!Image.get<Slot>(Place) || Depth == Deepest)
      return false;
    Slots[Depth++] = Place;
  }
  // Or what was read there may have been overwritten already.
  return !UsedLog ||
         subject::read<Glimpse>(T.CursorAddress).NumLeases - NumLeases <
             LengthOfLog;
}

} // namespace footfall::rt

// mremap can lengthen a shared mapping, and from an old size of zero it makes a
// second one. So one mapped page leads to all that follows it in its file. That
// needs no right, and works after chroot, setuid or the closing of descriptors.

#include "arena/Extents.h"
#include "arena/Arena.h"
#include "keeper/Control.h"

namespace footfall::rt::extents {
namespace {

constexpr int Writable = PROT_READ | PROT_WRITE;
constexpr uint64_t LargestSpill = sizeof(Control) + arena::LargestSize;

Extent Own[MostExtents];
uint32_t NumOwn;
uint64_t SpillSize;

uint64_t sizeOf(const Extent &E) { return E.To - E.From; }
uint64_t endOf(const Extent &E) { return E.Offset + sizeOf(E); }

bool move(uint64_t From, uint64_t Size, const void *To) {
  return systemCall(SYS_mremap, From, Size, Size, MREMAP_MAYMOVE | MREMAP_FIXED,
                    To) > 0;
}

/// Maps \p Next from the page before \p End, which is at \p EndOffset.
bool mapFrom(const char *End, uint64_t EndOffset, const Extent &Next) {
  uint64_t Before = PageSize + Next.Offset - EndOffset;
  long Window = systemCall(SYS_mremap, End - PageSize, 0, Before + sizeOf(Next),
                           MREMAP_MAYMOVE);
  if (Window < 0)
    return false;
  bool Moved = move(Window + Before, sizeOf(Next), arena::base() + Next.From);
  systemCall(SYS_munmap, Window, Before + (Moved ? 0 : sizeOf(Next)));
  return Moved;
}

bool mapSpill(const Extent &First) {
  return mapFrom(reinterpret_cast<char *>(&Shared + 1), sizeof(Control), First);
}

bool map(const Extent &Next) {
  if (!NumOwn)
    return mapSpill(Next);
  const Extent &Last = Own[NumOwn - 1];
  bool IsSameStore = Last.IsSpill == Next.IsSpill;
  if (IsSameStore && Next.Offset == endOf(Last))
    return arena::stretchTo(Next.To);
  return arena::trim() && arena::stretchTo(Next.To) &&
         (IsSameStore ? mapFrom(arena::base() + Last.To, endOf(Last), Next)
                      : mapSpill(Next));
}

/// Its size is fixed, and costs nothing until it is used: unless addresses are
/// limited, or the kernel never overcommits.
uint64_t affordableSpill() {
  uint64_t Limit = limitOn(RLIMIT_AS);
  char Policy[4];
  readSmallFile("/proc/sys/vm/overcommit_memory", Policy, sizeof(Policy));
  constexpr uint64_t Modest = uint64_t{64} << 20;
  return smaller(Limit / 4,
                 Policy[0] == '2' ? Modest + arena::committed() : LargestSpill);
}

} // namespace

bool createSpill() {
  // No file, so that no limit on the size of files applies. It starts without
  // access, or mlockall would fill it.
  long Start = -1;
  uint64_t Least = sizeof(Control) + (NumOwn ? 0 : arena::committed());
  for (uint64_t Size = affordableSpill(); Start < 0 && Size >= Least;
       Size /= 2) {
    SpillSize = Size / PageSize * PageSize;
    Start = systemCall(SYS_mmap, nullptr, SpillSize, PROT_NONE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  }
  if (Start < 0)
    return false;
  systemCall(SYS_munmap, Start + Least, SpillSize - Least);
  systemCall(SYS_munlock, Start, Least);
  systemCall(SYS_mprotect, Start, Least, Writable);
  *pointerTo<Control>(Start) = Shared;
  if (!move(Start, sizeof(Control), &Shared))
    return false;
  if (NumOwn)
    return true;
  Start += sizeof(Control);
  __builtin_memcpy(pointerTo<char>(Start), arena::base(), arena::used());
  if (!arena::trim() || !move(Start, arena::committed(), arena::base()))
    return false;
  add({0, static_cast<uint32_t>(arena::committed()), sizeof(Control), true});
  return true;
}

long createSpillFile(uint64_t Least) {
  Descriptor File(systemCall(SYS_memfd_create, "footfall", MFD_ALLOW_SEALING));
  uint64_t Limit = limitOn(RLIMIT_FSIZE, /*IfUnknown=*/0);
  SpillSize = smaller<uint64_t>(LargestSpill, Limit / PageSize * PageSize);
  if (SpillSize < smaller(Least, LargestSpill) ||
      systemCall(SYS_ftruncate, File.get(), SpillSize) != 0 ||
      systemCall(SYS_fcntl, File.get(), F_ADD_SEALS, F_SEAL_SHRINK) != 0 ||
      mapShared(&Shared, sizeof(Control), File.get(), 0) != 0)
    return -1;
  return File.release();
}

void reset() { NumOwn = 0; }

void note(Extent Next) {
  // Beside a timeline's chunks, the file's pages would not line up.
  if (!Next.IsSpill && Next.Offset == Next.From &&
      arena::wantsHugePages(Next.From))
    systemCall(SYS_madvise, arena::base() + Next.From, sizeOf(Next),
               MADV_HUGEPAGE);
  Own[NumOwn++] = Next;
  arena::noteCommitted(Next.To);
}

void add(Extent Next) {
  Shared.Extents[NumOwn] = Next;
  note(Next);
  __atomic_store_n(&Shared.NumExtents, NumOwn, __ATOMIC_RELEASE);
}

bool spill(uint64_t Size) {
  const Extent *Last = NumOwn ? &Own[NumOwn - 1] : nullptr;
  Extent Next{Last ? Last->To : 0, static_cast<uint32_t>(Size),
              Last && Last->IsSpill ? endOf(*Last) : sizeof(Control), true};
  if (endOf(Next) > SpillSize || !map(Next))
    return false;
  add(Next);
  return true;
}

bool follow() {
  while (NumOwn < __atomic_load_n(&Shared.NumExtents, __ATOMIC_ACQUIRE)) {
    if (!map(Shared.Extents[NumOwn]))
      return false;
    note(Shared.Extents[NumOwn]);
  }
  return true;
}

void reserve(uint64_t Size) {
  if (NumOwn)
    arena::stretchTo(roundUp(
        smaller(arena::committed() + Size, arena::LargestSize), PageSize));
}

const char *moveAside() {
  long Aside = systemCall(SYS_mmap, nullptr, arena::committed(), PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Aside < 0)
    return nullptr;
  for (const Extent *E = Own; E != Own + NumOwn; ++E)
    if (!move(addressOf(arena::base()) + E->From, sizeOf(*E),
              pointerTo<char>(Aside) + E->From))
      return nullptr;
  systemCall(SYS_munmap, arena::base(), arena::mapped());
  reset();
  return pointerTo<char>(Aside);
}

const Extent *first() { return NumOwn ? Own : nullptr; }

} // namespace footfall::rt::extents

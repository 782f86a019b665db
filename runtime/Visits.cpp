// A visit may be a signal handler's, and the code that it interrupted counts
// wherever the cursor is afterwards. So unlike the frame table, this map is
// exact. It is one for the process, because fibers move between threads.
//
// It is a series of open hash tables, each larger than the last. Nothing is
// ever removed: a frame that longjmp abandons is simply begun again.

#include "Visits.h"
#include "SearchTree.h"
#include "Threads.h"

namespace footfall::rt {
namespace {

constexpr uint32_t FirstBits = 10, MoreBits = 3, NumTables = 7, MostProbes = 8;

/// Acquire and release, so that a table is mapped before it is used.
Visit *Tables[NumTables];
/// Relaxed: the thread that needs to know is the one that set it.
bool HasFailed;

Visit *tableAt(uint32_t Level, uint32_t Bits, bool Add) {
  Visit *Table = __atomic_load_n(&Tables[Level], __ATOMIC_ACQUIRE);
  if (Table || !Add)
    return Table;
  uint64_t Size = sizeof(Visit) * ((uint64_t{1} << Bits) + MostProbes);
  auto *New = reinterpret_cast<Visit *>(mapMemory(Size));
  if (!New || __atomic_compare_exchange_n(&Tables[Level], &Table, New, false,
                                          __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return New;
  systemCall(SYS_munmap, New, Size);
  return Table;
}

Visit *lookUp(uint64_t Frame, bool Add) {
  for (uint32_t Level = 0; Level != NumTables; ++Level) {
    uint32_t Bits = FirstBits + Level * MoreBits;
    Visit *Table = tableAt(Level, Bits, Add);
    if (!Table)
      return nullptr;
    Visit *First = Table + (mixHash(Frame) >> (64 - Bits));
    for (Visit *V = First; V != First + MostProbes; ++V) {
      // Relaxed: claiming an entry passes on no other data.
      uint64_t Owner = __atomic_load_n(&V->Frame, __ATOMIC_RELAXED);
      if (!Owner && !Add)
        return nullptr;
      if (Owner == Frame || (!Owner && __atomic_compare_exchange_n(
                                           &V->Frame, &Owner, Frame, false,
                                           __ATOMIC_RELAXED, __ATOMIC_RELAXED)))
        return V;
    }
  }
  return nullptr;
}

} // namespace

Visit *findVisit(uint64_t Frame) { return lookUp(Frame, /*Add=*/false); }

void beginVisit(uint64_t Frame) {
  if (Visit *V = lookUp(Frame, /*Add=*/true)) {
    V->Saved = Cursor;
    V->Tail = nullptr;
  } else {
    __atomic_store_n(&HasFailed, true, __ATOMIC_RELAXED);
  }
}

void endVisit(uint64_t Frame) {
  Visit *V = findVisit(Frame);
  if (V && V->Saved) {
    Cursor = V->Saved;
    V->Saved = nullptr;
  } else if (__atomic_load_n(&HasFailed, __ATOMIC_RELAXED)) {
    // Any function can go on counting there.
    Cursor = &scratchNode(abi::MaxSlots, abi::NodeRestoresCursor)->Self;
  }
}

} // namespace footfall::rt

// A lock-free map from addresses to entries, outside the arena. It is a series
// of open hash tables, each larger than the last, so it starts small and no
// entry ever moves. Nothing is ever removed.

#ifndef FOOTFALL_RUNTIME_REWRITTEN_ADDRESSMAP_H
#define FOOTFALL_RUNTIME_REWRITTEN_ADDRESSMAP_H

#include "arena/SearchTree.h"

namespace footfall::rt {

/// An entry starts as zeroes, apart from its \p Key, which is never zero.
template <typename Entry, uint64_t Entry::*Key> class AddressMap {
public:
  /// Null if it has none.
  Entry *find(uint64_t Address) { return lookUp(Address, /*Add=*/false); }
  /// Null when memory has run out.
  Entry *findOrAdd(uint64_t Address) { return lookUp(Address, /*Add=*/true); }

private:
  static constexpr uint32_t FirstBits = 7, MoreBits = 3, NumTables = 8,
                            MostProbes = 8;

  [[gnu::always_inline]] Entry *tableAt(uint32_t Level, uint32_t Bits,
                                        bool Add) {
    Entry *Table = __atomic_load_n(&Tables[Level], __ATOMIC_ACQUIRE);
    if (Table || !Add)
      return Table;
    uint64_t Size = sizeof(Entry) * ((uint64_t{1} << Bits) + MostProbes);
    auto *New = reinterpret_cast<Entry *>(mapMemory(Size));
    if (!New || __atomic_compare_exchange_n(&Tables[Level], &Table, New, false,
                                            __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
      return New;
    systemCall(SYS_munmap, New, Size);
    return Table;
  }

  /// In line, so that finding makes no call.
  [[gnu::always_inline]] Entry *lookUp(uint64_t Address, bool Add) {
#pragma nounroll
    for (uint32_t Level = 0; Level != NumTables; ++Level) {
      uint32_t Bits = FirstBits + Level * MoreBits;
      Entry *Table = tableAt(Level, Bits, Add);
      if (!Table)
        return nullptr;
      Entry *First = Table + (mixHash(Address) >> (64 - Bits));
#pragma nounroll
      for (Entry *E = First; E != First + MostProbes; ++E) {
        // Relaxed: claiming an entry passes on no other data.
        uint64_t Owner = __atomic_load_n(&(E->*Key), __ATOMIC_RELAXED);
        if (!Owner && !Add)
          return nullptr;
        if ((!Owner &&
             __atomic_compare_exchange_n(&(E->*Key), &Owner, Address, false,
                                         __ATOMIC_RELAXED, __ATOMIC_RELAXED)) ||
            Owner == Address)
          return E;
      }
    }
    return nullptr;
  }

  /// Acquire and release, so that a table is mapped before it is used.
  Entry *Tables[NumTables];
};

} // namespace footfall::rt

#endif

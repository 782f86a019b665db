// What the keeper knows about each record of a list in the arena. It is kept
// out of the arena, where the process could change it.

#ifndef FOOTFALL_RUNTIME_ARENA_MIRROR_H
#define FOOTFALL_RUNTIME_ARENA_MIRROR_H

#include "arena/Arena.h"

namespace footfall::rt {

/// The list only ever grows at its front. Entries never move.
template <typename Record, typename Notes> class Mirror {
public:
  struct Entry : Notes {
    Record *Of;
    Entry *Next;
  };

  /// Takes in the new records, and returns the first entry.
  Entry *refresh(const Ref &Head) {
    // Acquire: pairs with the release in prepend.
    Ref Front = __atomic_load_n(&Head, __ATOMIC_ACQUIRE);
    uint64_t Most = arena::committed() / sizeof(Record);
    for (Ref R = Front; R != Newest && arena::view().get<Record>(R) && Most--;
         R = First->Of->Next) {
      if (Free == End && !addMemory())
        break;
      *Free = {{}, arena::at<Record>(R), First};
      First = Free++;
    }
    Newest = Front;
    return First;
  }

private:
  bool addMemory() {
    constexpr uint64_t Size = 16 * PageSize;
    Free = reinterpret_cast<Entry *>(mapMemory(Size));
    End = Free ? Free + Size / sizeof(Entry) : nullptr;
    return Free;
  }

  Ref Newest = 0;
  Entry *First = nullptr, *Free = nullptr, *End = nullptr;
};

} // namespace footfall::rt

#endif

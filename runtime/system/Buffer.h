// Memory of the runtime's own that can grow, outside the arena.

#ifndef FOOTFALL_RUNTIME_SYSTEM_BUFFER_H
#define FOOTFALL_RUNTIME_SYSTEM_BUFFER_H

#include "system/System.h"

namespace footfall::rt {

/// Small at first, since the program may be near a limit on its memory. It has
/// no destructor, so that it can be a global.
class Buffer {
public:
  char *data() const { return Data; }
  uint64_t capacity() const { return Capacity; }

  /// Keeps the contents. Null when memory has run out.
  template <typename T = char> T *reserve(uint64_t Count) {
    constexpr uint64_t Step = 128 * uint64_t{1024};
    if (uint64_t Size = roundUp(larger<uint64_t>(Count * sizeof(T), 1), Step);
        Size > Capacity) {
      long Moved =
          Data ? systemCall(SYS_mremap, Data, Capacity, Size, MREMAP_MAYMOVE)
               : static_cast<long>(addressOf(mapMemory(Size)));
      if (Moved <= 0)
        return nullptr;
      Data = pointerTo<char>(Moved);
      Capacity = Size;
    }
    return reinterpret_cast<T *>(Data);
  }

  void release() {
    if (Data)
      systemCall(SYS_munmap, Data, Capacity);
    *this = {};
  }

private:
  char *Data = nullptr;
  uint64_t Capacity = 0;
};

} // namespace footfall::rt

#endif

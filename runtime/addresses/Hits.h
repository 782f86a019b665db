// The records that sampled addresses are added to. Only the keeper uses them.

#ifndef FOOTFALL_RUNTIME_ADDRESSES_HITS_H
#define FOOTFALL_RUNTIME_ADDRESSES_HITS_H

#include "addresses/Mappings.h"

namespace footfall::rt::hits {

/// In a new keeper.
void reset();
void clear();

/// Null if there is none, and none is to be made or can be.
image::Routine *findRoutine(mappings::Binary &File, uint64_t Offset, bool Add);

/// A sampled thread's frames, innermost first.
class Stack {
public:
  enum class Owner : uint8_t { Program, Profiler, Unknown };

  /// \p CatchUp notes the mappings that have changed in the meantime.
  Owner read(Snapshot Thread, uint64_t TimeNs, void (*CatchUp)());

  /// The record for \p Like on this stack, or on as much of it as there is room
  /// for. Null when memory has run out.
  image::Hit *find(image::Hit Like) const;

private:
  static constexpr uint32_t MostFrames = 48;
  image::Hit *findWithin(uint32_t NumKept, image::Hit Like, bool Add) const;

  Ref Frames[MostFrames] = {};
  /// The second is of those up to the first in a module with probes.
  uint32_t NumFrames = 0, NumNeeded = 0;
};

/// For an amount whose place is not known.
image::Hit *findPlaceless(const image::Hit &Like);

} // namespace footfall::rt::hits

#endif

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

  /// Once. \p CatchUp notes the mappings that have changed in the meantime.
  Owner read(Snapshot Thread, uint64_t TimeNs, void (*CatchUp)());

  /// The record for \p Like on this stack, or on as much of it as there is room
  /// for. Null when memory has run out.
  image::Hit *find(image::Hit Like) const;

  /// The Caller for the way here, without the frames inside a library, and with
  /// at most \p NumKept others. Zero if it is missing, and is not to be added
  /// or cannot be.
  Ref findPath(uint32_t NumKept, bool Add) const;

  uint32_t depth() const { return NumFrames; }
  /// Null for generated code.
  const image::Routine *routineAt(uint32_t Level) const;
  bool reachesProbes() const { return HasProbes; }

  enum class End : uint8_t {
    /// At a thread's first function.
    Outermost,
    /// At one with no rule that can be followed, as above a signal handler.
    Opaque,
    /// There was no more of the copy, or no more room.
    Cut
  };
  End end() const { return How; }

  /// Where contexts come from stacks. Otherwise the innermost few are enough.
  static constexpr uint32_t MostFrames = 256;

private:
  void add(Ref Frame);
  image::Hit *findWithin(uint32_t NumKept, image::Hit Like, bool Add) const;

  Ref Frames[MostFrames] = {};
  /// The second is of those up to the first in a module with probes, and the
  /// third of those up to the last that is not a repeat.
  uint32_t NumFrames = 0, NumNeeded = 0, NumToLastNew = 0;
  bool HasProbes = false;
  End How = End::Cut;
};

/// Of the records that findPath has added.
uint64_t bytesInPaths();

/// For an amount whose place is not known.
image::Hit *findPlaceless(const image::Hit &Like);

} // namespace footfall::rt::hits

#endif

// Unwinds a sampled thread, into records of addresses and of the functions that
// they are in. Only the keeper uses it.

#ifndef FOOTFALL_RUNTIME_ADDRESSES_STACK_H
#define FOOTFALL_RUNTIME_ADDRESSES_STACK_H

#include "addresses/Mappings.h"

namespace footfall::rt::hits {

void resetAddresses();
uint64_t numAddresses();

/// The Address that stands for this one at the end of a path.
Ref standInFor(Ref Frame);

/// Null if there is none, and none is to be made or can be.
image::Routine *findRoutine(mappings::Binary &File, uint64_t Offset, bool Add);

/// A sampled thread's frames, innermost first.
class Stack {
public:
  enum class Owner : uint8_t { Program, Profiler, Unknown };

  /// Once. \p CatchUp notes the mappings that have changed in the meantime.
  Owner read(Snapshot Thread, uint64_t TimeNs, void (*CatchUp)());

  uint32_t depth() const { return NumFrames; }
  /// Of the frames up to the first in a module with probes.
  uint32_t numNeeded() const { return NumNeeded; }
  /// Its Address.
  Ref operator[](uint32_t Level) const { return Frames[Level]; }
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

private:
  void add(Ref Frame);

  Ref Frames[file::MostSampledFrames] = {};
  /// The third is of those up to the last that is not a repeat.
  uint32_t NumFrames = 0, NumNeeded = 0, NumToLastNew = 0;
  bool HasProbes = false;
  End How = End::Cut;
};

} // namespace footfall::rt::hits

#endif

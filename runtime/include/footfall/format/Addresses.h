// The records of sampled addresses, in an image. Only the keeper writes them.
// Offsets are addresses in a binary's file, before any load bias.

#ifndef FOOTFALL_FORMAT_ADDRESSES_H
#define FOOTFALL_FORMAT_ADDRESSES_H

#include "footfall/format/Image.h"

namespace footfall::image {

/// The name of something other than time that is sampled, as perf spells it.
struct Event : Text {};

/// A file of code, as the kernel has it mapped.
struct Binary {
  /// Texts.
  Ref Path, BuildId;
  /// Zero if the runtime has no record of it. Under `footfall run` that has the
  /// original's path, and this the copy's.
  Ref Module;
  uint64_t Fingerprint;
};

/// Tells builds apart that share a build id, as rewritten copies do, or have
/// none. \p Index is the binary's PT_GNU_EH_FRAME segment.
inline uint64_t fingerprintOf(const char *Index, uint64_t Size) {
  uint64_t Hash = Size;
  for (uint64_t Word = 0; Size >= sizeof(Word); Size -= sizeof(Word)) {
    __builtin_memcpy(&Word, Index + Size - sizeof(Word), sizeof(Word));
    Hash = (Hash ^ Hash >> 32 ^ Word) * 0x9e3779b97f4a7c15;
  }
  return Hash;
}

/// The start of a function, or a word of the GOT through which one is called.
struct Routine {
  Ref Links[2];
  Ref Binary, Name;
  uint64_t Offset;
  /// The name is one by which code with probes calls it, and it may have more.
  uint8_t IsImport;
};

/// A sampled instruction, or the last byte of a call that was on a stack.
struct Address {
  Ref Links[2];
  /// The first is zero for generated code, whose offset is its address. The
  /// second is the Routine that a direct call leads to.
  Ref Routine, Callee;
  uint64_t Offset;
};

/// A frame, and through it all the frames above it that were kept.
struct Caller {
  Ref Links[2];
  Ref Address, Outer;
};

/// The samples of one event that found one thread at one place.
struct Hit {
  Ref Links[2];
  Ref Thread;
  /// Zero for running time.
  Ref Event;
  /// The first is zero for an amount whose place is not known.
  Ref Address, Caller;
  /// Zero unless the thread is known to have been inside that slot's call.
  Ref Node, Slot;
  /// The address is then the one at which the thread entered the kernel.
  uint8_t IsInKernel;
  uint64_t Count, Amount;
};

} // namespace footfall::image

#endif

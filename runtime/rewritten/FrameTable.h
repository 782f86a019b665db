// Where a rewritten function with no gap keeps its node across calls. See
// RewrittenABI.h.

#ifndef FOOTFALL_RUNTIME_REWRITTEN_FRAMETABLE_H
#define FOOTFALL_RUNTIME_REWRITTEN_FRAMETABLE_H

#include "system/System.h"

#include "footfall/abi/RewrittenABI.h"

namespace footfall::rt {

/// The bytes of stack that one window covers. It starts at a multiple of this.
constexpr uint64_t FrameWindowSize = 16 << 10;

/// Covers nothing. Each thread starts with it.
[[gnu::visibility("hidden")]] extern const abi::FrameWindow NoFrames;

/// Null unless \p W covers \p Address.
inline uint64_t *wordIn(const abi::FrameWindow &W, uint64_t Address) {
  return Address < W.Begin || Address >= W.End
             ? nullptr
             : pointerTo<uint64_t>(Address - Address % sizeof(uint64_t) +
                                   W.Distance);
}

/// Null unless some word near \p Address has been asked for.
const abi::FrameWindow *findFrameWindow(uint64_t Address);

/// The table's word for the eight bytes around \p Address. Null, with the loss
/// recorded, when memory has run out.
uint64_t *frameWord(uint64_t Address);

/// The same, and moves the calling thread's window there.
uint64_t *moveToFrame(uint64_t Frame);

} // namespace footfall::rt

#endif

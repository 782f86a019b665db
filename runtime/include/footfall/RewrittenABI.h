// What code from the ELF rewriter needs of the runtime, beyond ProbeABI.h.
//
// A function that was compiled without probes has no room in its frame for its
// node. So the cursor holds the node while the function's own code runs, and a
// table with a word for each word of the stack holds it across calls. That word
// is only a hint: whoever reads it checks the node's key.

#ifndef FOOTFALL_REWRITTENABI_H
#define FOOTFALL_REWRITTENABI_H

#include "footfall/ProbeABI.h"

/// Thread-local, initial-exec: a ThreadWords.
#define FOOTFALL_THREAD FOOTFALL_ABI_SYMBOL(thread)

// The helpers, in the order of Helper. Each takes three words, just above its
// return address, and leaves its result in the first. It changes no register
// but the flags. A "frame" is the address of a function's return address.
#define FOOTFALL_HELPERS(X)                                                    \
  /* (Function, its old address, frame): its node. */                          \
  X(Arrive, arrive)                                                            \
  /* (Slot, target): the target's node. */                                     \
  X(Aim, aim)                                                                  \
  /* (Function, -, frame or 0): a node for it, when the table has none. */     \
  X(Resume, resume)                                                            \
  /* (Records, -, frame): a NodeRestoresCursor function returns. */            \
  X(Leave, leave)                                                              \
  /* (Records, -, frame): it is about to make a tail call. Nonzero if it has   \
     to make an ordinary call instead, and then Leave. */                      \
  X(HandOver, hand_over)                                                       \
  /* (packed Events, the call's first and second arguments) */                 \
  X(BeforeCall, before_call)                                                   \
  X(AfterCall, after_call)                                                     \
  /* (first Unit, the end of the last): the module has been loaded. */         \
  X(Load, load)                                                                \
  /* These two are FOOTFALL_TIMED and FOOTFALL_SHARED, and take no words.      \
     Their argument is the cursor plus the offset in a 7-byte nop after the    \
     call. */                                                                  \
  X(Timed, timed_at_cursor)                                                    \
  X(Shared, shared_at_cursor)

namespace footfall::abi {

enum class Helper : uint32_t {
#define FOOTFALL_ENUMERATE(Name, Symbol) Name,
  FOOTFALL_HELPERS(FOOTFALL_ENUMERATE)
#undef FOOTFALL_ENUMERATE
};

/// What a helper has to add to the timeline.
enum Records : uint32_t { RecordsDeparture = 1, RecordsTailCall = 2 };

constexpr const char *HelperSymbols[] = {
#define FOOTFALL_SPELL(Name, Symbol) FOOTFALL_ABI_SYMBOL(Symbol),
    FOOTFALL_HELPERS(FOOTFALL_SPELL)
#undef FOOTFALL_SPELL
};

struct ThreadWords {
  /// The same word as FOOTFALL_CURSOR.
  const Slot *Cursor;
  /// A frame's word is at FrameTable + (frame & FrameMask). It may be zero.
  uint64_t *FrameTable;
  uint32_t FrameMask;
};

constexpr int32_t FrameTableOffset = 8, FrameMaskOffset = 16;
static_assert(__builtin_offsetof(ThreadWords, FrameTable) == FrameTableOffset &&
              __builtin_offsetof(ThreadWords, FrameMask) == FrameMaskOffset);

} // namespace footfall::abi

#endif

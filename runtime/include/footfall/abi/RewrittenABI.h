// What code from the ELF rewriter needs of the runtime, beyond ProbeABI.h.
//
// The cursor holds a function's node while its own code runs. Where the
// rewriter cannot make room in the frame, a table with a word for each word of
// the stack holds it across calls. Whoever reads that word checks the node's
// key, since a fork takes the nodes away.
//
// A direct call may enter by a shortcut, which looks for a node only on the way
// to a call of its own. Such a node has another key, and its call site another
// hash, so that neither is ever taken for an ordinary entry's.

#ifndef FOOTFALL_ABI_REWRITTENABI_H
#define FOOTFALL_ABI_REWRITTENABI_H

#include "footfall/abi/ProbeABI.h"

/// Thread-local, initial-exec: a ThreadWords.
#define FOOTFALL_THREAD FOOTFALL_ABI_SYMBOL(thread)

// The helpers, in the order of Helper. Each takes three words, just above its
// return address, and leaves its result in the first. It changes no register
// but the flags. A "frame" is the address of a function's return address.
#define FOOTFALL_HELPERS(X)                                                    \
  /* (key, frame, the function's old address): its node. */                    \
  X(Arrive, arrive)                                                            \
  /* (Slot, target): the target's node. */                                     \
  X(Aim, aim)                                                                  \
  /* (-, -, address): the call that was counted for a shortcut goes there. */  \
  X(Redirect, redirect)                                                        \
  /* (-, -, place): puts the cursor in a word outside the thread's window. */  \
  X(Keep, keep)                                                                \
  /* (Function, whether the place is its frame, place): its node, when the     \
     window has none. */                                                       \
  X(Resume, resume)                                                            \
  /* (Records, -, frame): a NodeRestoresCursor function returns. */            \
  X(Leave, leave)                                                              \
  /* (Records, address, frame): it is about to make a tail call. Nonzero if it \
     has to make an ordinary call instead, and then Leave. Otherwise a call    \
     that was counted for a shortcut goes to that address. */                  \
  X(HandOver, hand_over)                                                       \
  /* (to, from, size): these bytes are about to be copied. */                  \
  X(Copy, copy)                                                                \
  /* (packed Events, the call's first and second arguments) */                 \
  X(BeforeCall, before_call)                                                   \
  /* (the call's result) */                                                    \
  X(AfterCall, after_call)                                                     \
  /* (first Unit, the end of the last): the module has been loaded. */         \
  X(Load, load)                                                                \
  /* These two are FOOTFALL_TIMED and FOOTFALL_SHARED, and take no words.      \
     Their argument is the cursor plus the offset in a 7-byte nop after the    \
     call. */                                                                  \
  X(Timed, timed_at_cursor)                                                    \
  X(Shared, shared_at_cursor)                                                  \
  /* FOOTFALL_SCANNED, as it is. */                                            \
  X(Scanned, scanned)

namespace footfall::abi {

enum class Helper : uint32_t {
#define FOOTFALL_ENUMERATE(Name, Symbol) Name,
  FOOTFALL_HELPERS(FOOTFALL_ENUMERATE)
#undef FOOTFALL_ENUMERATE
};

/// Added to a Function's address, to make the key.
constexpr uint64_t ShortcutKeyOffset = 1;
constexpr uint32_t shortcutHash(uint32_t NameHash) {
  return NameHash ^ SiteHashMask;
}

/// What a helper has to add to the timeline.
enum Records : uint32_t { RecordsDeparture = 1, RecordsTailCall = 2 };
/// Beside those, for a hand-over: the callee reads the cursor, and takes
/// nothing on the stack. So the jump can and must become a call.
constexpr uint32_t CalleeReadsCursor = 4;

constexpr const char *HelperSymbols[] = {
#define FOOTFALL_SPELL(Name, Symbol) FOOTFALL_ABI_SYMBOL(Symbol),
    FOOTFALL_HELPERS(FOOTFALL_SPELL)
#undef FOOTFALL_SPELL
};

/// A piece of the frame table, for the stack from Begin up to End. It never
/// changes, so a signal handler cannot spoil a probe that is using it.
struct FrameWindow {
  uint64_t Begin, End;
  /// From a place on the stack to its word, which may be zero.
  uint64_t Distance;
};

struct ThreadWords {
  /// The same word as FOOTFALL_CURSOR.
  const Slot *Cursor;
  /// The runtime's own. The keeper reads them and the cursor together.
  uint32_t NumLeases, BusyAt;
  /// The one that it used last.
  const FrameWindow *Frames;
  /// See Locks.h.
  uint64_t WantedLock;
  uint32_t HeldLocks[32];
  /// See LightABI.h.
  void *const *NodeTable;
  /// Of light code: the slots of its last call that may have left it, and of
  /// its last one that took a lock. Either may have returned since, or be null.
  const Slot *LastCall, *LastLocking;
};

} // namespace footfall::abi

#endif

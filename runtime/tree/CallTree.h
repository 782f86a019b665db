// Finding a node when a probe could not. A function always gets one: when
// memory has run out, it is a scratch one.

#ifndef FOOTFALL_RUNTIME_TREE_CALLTREE_H
#define FOOTFALL_RUNTIME_TREE_CALLTREE_H

#include "tree/Threads.h"

namespace footfall::rt {

/// The calling thread, which gets a tree if \p Function is its first. Null when
/// memory has run out.
Thread *currentThread(uint64_t Function);

/// For a function, at \p Code, that has just been entered.
extern "C" Node *footfallEnter(const abi::Function *F, const uint64_t *Return,
                               uint64_t Code);

/// For a rewritten function that is about to leave its shortcut.
Node *enterByShortcut(const abi::Function &F, const uint64_t *Return);

/// The node for a call from \p S to \p Address. The slot does not lead to it.
/// Null when memory has run out.
Node *findTarget(const Slot &S, uint64_t Address);

/// For a rewritten function that is running, and has lost track of its node.
/// \p Flags is NodeRestoresCursor or zero.
Node *findLostNode(const abi::Function &F, uint8_t Flags, bool FlagsAreKnown);

/// The node for \p Metric where the calling thread, \p T, is now. The memory
/// budget does not apply. Null when memory has run out.
Node *findMeasure(Thread &T, Ref Metric, uint16_t NumCounters = 0);

} // namespace footfall::rt

#endif

// What code of the light granularity needs of the runtime, beyond ProbeABI.h.
//
// A function has one node in each thread, whoever calls it, and that node's key
// is the thread pointer. Each thread has a table of its nodes. A function's
// place there is dealt out when it first runs, and is kept in a 32-bit word of
// its own. Those words follow the unit's state word. The table's first entry
// stays null, so a function that has no place yet misses too.
//
// Such code never touches the cursor. To code that does, it has no probes.

#ifndef FOOTFALL_ABI_LIGHTABI_H
#define FOOTFALL_ABI_LIGHTABI_H

#include "footfall/abi/RewrittenABI.h"

// These are called as FOOTFALL_ENTER is.

/// The table had no node. Takes the Function in %r11 and its own address in
/// %r10, and returns the node in %r11.
#define FOOTFALL_FIND FOOTFALL_ABI_SYMBOL(find)
/// The node in %r11 has another key, as it has when a fiber has moved to
/// another thread. Returns this thread's for the same function.
#define FOOTFALL_REHOME FOOTFALL_ABI_SYMBOL(rehome)
/// For rare code: all that a call site does. Takes the node in %r11 and the
/// slot's offset in %r10, and returns the slot in %r11.
#define FOOTFALL_TALLY FOOTFALL_ABI_SYMBOL(tally)

namespace footfall::abi {

constexpr int32_t NodeTableOffset = __builtin_offsetof(ThreadWords, NodeTable),
                  LastCallOffset = __builtin_offsetof(ThreadWords, LastCall),
                  LastLockingOffset =
                      __builtin_offsetof(ThreadWords, LastLocking);

} // namespace footfall::abi

#endif

// The profile's life in one process: its start, fork, and its end.

#ifndef FOOTFALL_RUNTIME_PROCESS_PROCESS_H
#define FOOTFALL_RUNTIME_PROCESS_PROCESS_H

#include "system/System.h"

#include "footfall/abi/ProbeABI.h"
#include "footfall/format/File.h"

namespace footfall::rt {

/// Gives a forked child a profile of its own, if it has none yet.
void checkForFork();

/// Whether this process has an unfinished profile. A vfork child has none: its
/// calls go into its parent's.
bool isProfiling();

/// Whether it is such a child.
bool isBorrowingMemory();

/// Lets the keeper ask which system call a thread is in, if it has to.
void allowWhatOptionsNeed();

FOOTFALL_EXPORT void notify(abi::Event What, int Value) asm(FOOTFALL_NOTIFY);

} // namespace footfall::rt

#endif

// Each thread's tree, from its first probe until another thread takes it over.

#ifndef FOOTFALL_RUNTIME_THREADS_H
#define FOOTFALL_RUNTIME_THREADS_H

#include "Nodes.h"

#include "footfall/RewrittenABI.h"

namespace footfall::rt {

/// A Thread record, with what only the runtime needs after the public part.
struct Thread : image::Thread {
  enum : uint32_t {
    /// A new thread has taken it, and is filling it in.
    Claimed,
    Live,
    /// Ended, and kept for the report as it is.
    Kept,
    /// Ended or ending, and free for a new thread once it has really gone.
    Spare,
  };
  /// Changes to Live with release, so the sampler sees the rest.
  uint32_t State;
  Ref Next;
  Node *Root;
  /// The first function that ran in it. Only threads of a kind share a tree.
  uint64_t FirstFunction;
  Allocator Memory;
  uint64_t NumNodes;
  uint64_t CursorAddress;
  /// Its stack is at most StackSize deep, and at least KnownDepth.
  uint64_t StackTop, StackSize, KnownDepth;
  /// Whether its thread-local storage lasts as long as the process.
  bool IsInitial;
  /// Null until rewritten code runs. It goes with the tree, whose nodes it has.
  uint64_t *FrameTable;
  /// Zero until it has a timeline.
  Ref Stream;

  // The sampler's.
  uint64_t LastCpuNs;
  Ref LastSample;
};

extern FOOTFALL_EXPORT __thread const Slot *Cursor asm(FOOTFALL_CURSOR);
/// Its first word is the cursor.
extern FOOTFALL_EXPORT __thread abi::ThreadWords Words asm(FOOTFALL_THREAD);
extern __thread Thread *ThisThread;

/// Gives the calling thread a tree. Null when memory has run out.
Thread *attachThread(uint64_t FirstFunction);

/// \p T is the calling thread.
bool isOnOwnStack(Thread &T, uint64_t Address);

/// Asks the C library to tell when a thread ends.
void watchThreadEnds();

Thread *firstThread();

/// For the sampler, when it finds that a thread went without notice.
void markEnded(Thread &T);

/// Reads a live thread's name again.
void refreshName(Thread &T);

/// Makes the cursor usable in an ifunc resolver, which runs before the loader
/// or the C library has set up thread-local storage.
void prepareEarlyCursor();

/// In a forked child, where only the calling thread is left.
void resetThreadsInChild();

} // namespace footfall::rt

#endif

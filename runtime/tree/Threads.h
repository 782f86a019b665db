// Each thread's tree, from its first probe until another thread takes it over.

#ifndef FOOTFALL_RUNTIME_TREE_THREADS_H
#define FOOTFALL_RUNTIME_TREE_THREADS_H

#include "tree/Nodes.h"

#include "footfall/abi/RewrittenABI.h"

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
    NumStates,
  };
  /// One of those, plus NumStates for each thread that has had the record
  /// before. It changes to Live with release, so the sampler sees the rest.
  uint32_t State;
  Ref Next;
  Node *Root;
  /// The first function that ran in it. Only threads of a kind share a tree.
  uint64_t FirstFunction;
  Allocator Memory;
  uint64_t NumNodes;
  uint64_t CursorAddress;
  /// Whether it is the thread that the process began with.
  bool IsInitial;
  /// The time that it has spent on the profiler's business, and when its
  /// present spell of that began, or zero. The second is cleared with release,
  /// after the sum has grown.
  uint64_t OverheadNs, OverheadSince;
  /// The processor time of all the threads that have ended in it.
  uint64_t EndedRanNs;
  /// Zero until it has a timeline.
  Ref Stream;
  /// See Leases.h: a search tree, the log, and the leases taken before it.
  Ref Pools, Log;
  uint32_t NumLent;
  /// The last block that it allocated, with its size. The Holding is zero once
  /// it has freed any.
  struct {
    uint64_t Address, Size;
    Ref Holding;
  } Newest;
  /// Its share of the room below the heap's peak.
  int64_t Credit;
  Ref NextCreditor;
  /// Null until it has run light code, or if there was no memory for one.
  void **NodeTable;
  bool LacksNodeTable;
  /// The keeper's own. See StackTime.h.
  struct {
    /// What it has run, less what has been placed.
    int64_t UnplacedNs;
    /// Of its last sample: what that stood for, its time, and its place.
    uint64_t PeriodNs, LastAt;
    Ref Last;
    /// As in the last Look, if that found it spinning for a lock.
    Ref SpinsAt, Lock, Blamed;
  } Stacks;

  uint32_t tenure() const { return __atomic_load_n(&State, __ATOMIC_ACQUIRE); }
  static bool isLive(uint32_t Tenure) { return Tenure % NumStates == Live; }
};

extern FOOTFALL_EXPORT __thread const Slot *Cursor asm(FOOTFALL_CURSOR);
struct Way;
struct OwnWords : abi::ThreadWords {
  /// The Thread's, if it has one.
  Way *Log;
  /// The thread's own stack is at most Size deep, and at least KnownDepth.
  struct {
    uint64_t Top, Size, KnownDepth;
  } Stack;
};
/// Its first word is the cursor.
extern FOOTFALL_EXPORT __thread OwnWords Words asm(FOOTFALL_THREAD);
extern __thread Thread *ThisThread;

/// While it lasts, the thread is at work for the profiler, as in making a node,
/// and its time is not the program's. It holds only at one slot, since a signal
/// handler may jump out.
struct Bookkeeping {
  Bookkeeping() { resume(); }
  Bookkeeping(const Bookkeeping &) = delete;
  Bookkeeping &operator=(const Bookkeeping &) = delete;
  ~Bookkeeping() { set(0); }

  /// For one that is under way, after the cursor has moved or an inner one has
  /// ended.
  static void resume() { set(addressOf(Words.Cursor)); }

private:
  /// Relaxed: it publishes nothing.
  static void set(uint32_t Place) {
    __atomic_store_n(&Words.BusyAt, Place, __ATOMIC_RELAXED);
  }
};

/// Where the calling thread, \p T, is now.
inline const Slot *cursorOrRoot(const Thread &T) {
  const Slot *S = Cursor;
  return S == &Nowhere ? &T.Root->Self : S;
}

/// The same, for code without probes, which light code may have called.
inline const Slot *callInProgress(const Thread &T) {
  return Cursor == &Nowhere && Words.LastCall ? Words.LastCall
                                              : cursorOrRoot(T);
}

/// Null when memory has run out.
inline Node *addNode(Thread &T, const Node &Shape) {
  ++T.NumNodes;
  return makeNode(T.Memory, Shape);
}

/// Gives the calling thread a tree. Null when memory has run out.
Thread *attachThread(uint64_t FirstFunction);

/// The calling thread has run its last probe.
void endThread();

/// The calling task starts again, as one that has run no probe.
void forgetThread();

bool isOnOwnStack(uint64_t Address);

/// Asks the C library to tell when a thread ends.
void watchThreadEnds();

Thread *firstThread();

/// For the sampler, when it finds that a thread went without notice. It does
/// nothing if the record has moved on from \p Tenure.
void markEnded(Thread &T, uint32_t Tenure);

Slice nameOf(const Thread &T);

/// Reads a live thread's name again. /proc knows it as \p Tid.
void refreshName(Thread &T, uint64_t Tid);

/// Makes the cursor usable in an ifunc resolver, which runs before the loader
/// or the C library has set up thread-local storage.
void prepareEarlyCursor();

/// In a forked child, where only the calling thread is left.
void resetThreadsInChild();

} // namespace footfall::rt

#endif

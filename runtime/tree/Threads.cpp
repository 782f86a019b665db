// The first threads to end keep their trees, so that a report can show each one
// alone. After that, a new thread takes over the tree of an ended one that
// began in the same function, and memory stops growing with the number of
// threads.
//
// A thread's end is only a hint, because more destructors may follow ours. The
// thread keeps its tree until the kernel says that it has gone.

#include "tree/Threads.h"
#include "addresses/AddressSampler.h"
#include "arena/SearchTree.h"
#include "light/NodeTables.h"
#include "rewritten/FrameTable.h"
#include "system/ProcFs.h"
#include "timeline/Streams.h"
#include "x86_64/Processor.h"

#include <pthread.h>
#include <sys/prctl.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] void *__libc_stack_end;

namespace footfall::rt {

static constexpr OwnWords FirstWords = {
    {.Cursor = &Nowhere, .Frames = &NoFrames, .NodeTable = NoNodes}};

__thread OwnWords Words = FirstWords;
[[gnu::alias(FOOTFALL_THREAD)]] extern __thread const Slot *Cursor;
__thread Thread *ThisThread;

namespace {

constexpr uint32_t MostKeptThreads = 64;
constexpr uint64_t MostKeptNodes = 16384;

/// glibc stores the values of later keys in memory from malloc.
constexpr pthread_key_t KeysWithoutMalloc = 32;

pthread_key_t EndKey = KeysWithoutMalloc;

void readOwnName(Thread &T) { systemCall(SYS_prctl, PR_GET_NAME, T.Name); }

void tellSampler() {
  __atomic_fetch_add(&arena::roots().NumThreadChanges, 1, __ATOMIC_RELEASE);
}

bool changeState(Thread &T, uint32_t From, uint32_t To) {
  // Acquire and release: the tree passes from one thread to the next.
  return __atomic_compare_exchange_n(&T.State, &From, To, false,
                                     __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

Thread *takeSpare(uint64_t FirstFunction) {
  uint32_t &NumSpare = arena::roots().NumSpare;
  if (!__atomic_load_n(&NumSpare, __ATOMIC_RELAXED))
    return nullptr;
  for (Thread *T = firstThread(); T; T = nextOf(T)) {
    uint32_t Seen = T->tenure(),
             Next = Seen - Thread::Spare + Thread::NumStates;
    if (T->FirstFunction != FirstFunction ||
        Seen % Thread::NumStates != Thread::Spare ||
        threadExists(static_cast<int>(T->Tid)) ||
        !changeState(*T, Seen, Next + Thread::Claimed))
      continue;
    __atomic_fetch_sub(&NumSpare, 1, __ATOMIC_RELAXED);
    ++T->NumThreads;
    return T;
  }
  return nullptr;
}

/// The main thread loses its thread-local words if it ran probes in a resolver.
Thread *findEarlyMainThread(int Tid) {
  for (Thread *T = firstThread(); T; T = nextOf(T))
    if (T->Tid == static_cast<uint32_t>(Tid) && T->IsInitial)
      return T;
  return nullptr;
}

Thread *makeThread(uint64_t FirstFunction) {
  auto *T = arena::allocateShared<Thread>();
  if (!T)
    return nullptr;
  T->NumThreads = 1;
  T->FirstFunction = FirstFunction;
  arena::publish(T, image::Kind::Thread);
  T->Root = makeNode(
      T->Memory,
      {.Key = NoKey, .Owner = arena::refOf(T), .Type = NodeKind::Root});
  if (!T->Root)
    return nullptr;
  prepend(arena::roots().Threads, *T);
  return T;
}

/// Of the calling thread's stack, or zero if that is not known. glibc keeps it
/// and the size side by side in the thread's descriptor, which is at the top of
/// that stack. Their place there differs between versions.
uint64_t findStackBottom() {
  constexpr uint64_t Searched = 2048, MostAbove = 16 * PageSize;
  uint64_t Self = addressOf(&Cursor) - offsetOfCursor();
  if (!isReadable(Self + Searched - 1))
    return 0;
  const uint64_t *Word = pointerTo<uint64_t>(Self);
  for (; addressOf(Word + 1) != Self + Searched; ++Word)
    if (Word[0] < addressOf(&Cursor) && Word[1] < Word[0] &&
        Word[0] + Word[1] - Self < MostAbove)
      return Word[0];
  return 0;
}

/// A bound, since the C library would call malloc to give the truth.
void findStack(Thread &T) {
  uint64_t Limit = limitOn(RLIMIT_STACK);
  uint64_t Here = addressOf(__builtin_frame_address(0));
  // A library's resolver runs before the static runtime has been relocated.
  Words.Stack.Top = &__libc_stack_end && __libc_stack_end
                        ? addressOf(__libc_stack_end)
                        : roundUp(Here, PageSize);
  Words.Stack.Size = smaller<uint64_t>(Limit, 4096 * Mebibyte);
  T.IsInitial = T.Tid == static_cast<uint32_t>(processId()) &&
                Words.Stack.Top - Here < Words.Stack.Size;
  Words.Stack.KnownDepth = Words.Stack.Size;
  if (T.IsInitial)
    return;
  // Another thread's stack lies just below its thread-local storage.
  Words.Stack.Top = addressOf(&Cursor);
  // It may have no guard page, and fibers' stacks below it that get unmapped.
  Words.Stack.Size =
      smaller(Words.Stack.Top - findStackBottom(), 64 * Mebibyte);
  Words.Stack.KnownDepth = 0;
}

void goLive(Thread &T) {
  T.CursorAddress = addressOf(&Cursor);
  // A fiber brings leases from another thread, whose stamps should not match.
  Words.NumLeases = mixHash(T.Tid) >> 32;
  Words.Log = arena::at<Way>(T.Log);
  readOwnName(T);
  // A sandbox has refused to say which thread this is.
  if (static_cast<int>(T.Tid) < 0)
    arena::noteLoss(file::NoSampler);
  __atomic_store_n(&T.State, roundUp(T.State, Thread::NumStates) + Thread::Live,
                   __ATOMIC_RELEASE);
  tellSampler();
}

} // namespace

Thread *attachThread(uint64_t FirstFunction) {
  SignalBlock Blocked;
  if (ThisThread || !arena::create())
    return ThisThread;
  int Tid = threadId();
  Thread *T = Tid == processId() ? findEarlyMainThread(Tid) : nullptr;
  T = T ? T : takeSpare(FirstFunction);
  T = T ? T : makeThread(FirstFunction);
  if (!T)
    return nullptr;
  T->Tid = Tid;
  findStack(*T);
  adoptNodeTable(*T);
  goLive(*T);
  ThisThread = T;
  addresses::awaitSampling();
  if (EndKey < KeysWithoutMalloc)
    keepingVectors([T] { pthread_setspecific(EndKey, T); });
  return T;
}

void endThread() {
  if (!ThisThread)
    return;
  timeline::noteThreadEnd();
  readOwnName(*ThisThread);
  if (Thread::isLive(ThisThread->tenure()))
    ThisThread->EndedRanNs += readClock(CLOCK_THREAD_CPUTIME_ID);
  markEnded(*ThisThread, ThisThread->tenure());
}

void forgetThread() {
  Words = FirstWords;
  ThisThread = nullptr;
}

bool isOnOwnStack(uint64_t Address) {
  // Go down, once, as far as that or the guard page.
  uint64_t Depth = Words.Stack.Top - Address;
  while (Depth < Words.Stack.Size && Depth > Words.Stack.KnownDepth) {
    uint64_t Next = smaller(Words.Stack.KnownDepth + PageSize, Depth);
    if (isReadable(Words.Stack.Top - Next))
      Words.Stack.KnownDepth = Next;
    else
      Words.Stack.Size = Next;
  }
  return Depth < Words.Stack.Size;
}

void watchThreadEnds() {
  // The C library of a dlmopen namespace deals out the same keys again, from
  // the lowest, and keeps their values in the same place. So take the highest.
  pthread_key_t Keys[KeysWithoutMalloc];
  unsigned Count = 0;
  while (EndKey != KeysWithoutMalloc - 1 && Count != KeysWithoutMalloc &&
         pthread_key_create(&Keys[Count], [](void *) { endThread(); }) == 0)
    EndKey = Keys[Count++];
  for (unsigned I = 0; I != Count; ++I)
    if (Keys[I] != EndKey)
      pthread_key_delete(Keys[I]);
}

Thread *firstThread() { return firstOf<Thread>(arena::roots().Threads); }

void markEnded(Thread &T, uint32_t Tenure) {
  arena::Roots &All = arena::roots();
  bool Keep =
      T.IsInitial ||
      (T.NumThreads == 1 &&
       __atomic_load_n(&All.NumKept, __ATOMIC_RELAXED) < MostKeptThreads &&
       __atomic_load_n(&All.KeptNodes, __ATOMIC_RELAXED) < MostKeptNodes);
  if (!Thread::isLive(Tenure) ||
      !changeState(T, Tenure,
                   Tenure - Thread::Live +
                       (Keep ? Thread::Kept : Thread::Spare)))
    return;
  tellSampler();
  __atomic_fetch_add(Keep ? &All.NumKept : &All.NumSpare, 1, __ATOMIC_RELAXED);
  if (Keep)
    __atomic_fetch_add(&All.KeptNodes, T.NumNodes, __ATOMIC_RELAXED);
}

Slice nameOf(const Thread &T) {
  Slice Room(T.Name, sizeof(T.Name));
  return Room.take(Room.find({"", 1}));
}

void refreshName(Thread &T, uint64_t Tid) {
  char Name[sizeof(T.Name) + 1] = {};
  if (uint64_t Size = readThreadName(Tid, Name, sizeof(Name))) {
    Name[Size - 1] = '\0';
    __builtin_memcpy(T.Name, Name, sizeof(T.Name));
  }
}

void prepareEarlyCursor() {
  if (!readThreadPointer()) {
    // A static program. Lend it storage until the C library installs its own.
    uint64_t Below = roundUp(-offsetOfCursor(), PageSize) + PageSize;
    char *Storage = mapMemory(Below + PageSize);
    if (!Storage)
      return;
    useBlankControlBlock(Storage + Below);
  }
  if (!Cursor) {
    Cursor = &Nowhere;
    Words.Frames = &NoFrames;
    Words.NodeTable = NoNodes;
  }
}

void resetThreadsInChild() {
  Thread *T = ThisThread;
  // The record has not come over if the child is to record nothing.
  Words.Log = nullptr;
  if (!T || !T->Root) {
    ThisThread = nullptr;
    return;
  }
  T->Tid = threadId();
  T->NumThreads = 1;
  T->Memory = {};
  T->Stream = T->Pools = T->Log = T->NumLent = 0;
  T->OverheadSince = T->OverheadNs = T->EndedRanNs = T->Credit = 0;
  T->Newest = {};
  T->Stacks = {};
  prepend(arena::roots().Threads, *T);
  goLive(*T);
}

} // namespace footfall::rt

// glibc keeps the owner's id in a mutex, the writer's in a reader-writer lock,
// and the owner's thread pointer in a stream's lock. Readers, and the holders
// of OpenMP's locks, are known by what their probes have noted. The thread that
// is initialising something has a clean-up handler for its flag.

#include "waits/Owners.h"
#include "arena/SearchTree.h"
#include "keeper/Subject.h"
#include "x86_64/Processor.h"

#include <pthread.h>
#include <stddef.h>

using footfall::file::LockKind;

namespace footfall::rt {
namespace {

class Search {
public:
  Search(const Watched &Waiter, Watched *First, StackReader &Stack)
      : Waiter(Waiter), Address(Waiter.Locks.Wants.Address), First(First),
        Stack(Stack) {}

  Owner inMutex() const {
    uint64_t Word = Address + offsetof(__pthread_mutex_s, __owner);
    auto Both = subject::read<uint64_t>(Word);
    auto Low = static_cast<uint32_t>(Both);
    // The word after it counts a mutex's users.
    bool IsMutex = Both >> 32;
    Watched *Found = findThread([&](const Watched &W) {
      return (IsMutex && W.Of->Tid == Low) || threadPointerOf(W) == Both;
    });
    return {Found, !Low, Word, Low};
  }

  Owner inReaderWriter(uint64_t Turn) const {
    using Fields = __pthread_rwlock_arch_t;
    constexpr uint32_t WritersTurn = 1, ReaderShift = 3;
    auto Lock = subject::read<Fields>(Address);
    if (uint32_t Writer = Lock.__cur_writer)
      return {findThread([&](const Watched &W) { return W.Of->Tid == Writer; }),
              false, Address + offsetof(Fields, __cur_writer), Writer};
    if (Lock.__readers & WritersTurn)
      return {.IsFree = true};
    return amongNotes(Lock.__readers >> ReaderShift, Turn);
  }

  /// If more than \p Most claim it, one has given it up where no probe saw.
  Owner amongNotes(uint32_t Most, uint64_t Turn) const {
    Owner Chosen{.IsFree = true};
    uint32_t Count = 0;
    findThread([&](Watched &W) {
      // A reader can wait for itself to let it write.
      bool MayHold =
          &W != &Waiter || Waiter.Locks.Wants.Kind == LockKind::ReaderWriter;
      uint32_t Entry = MayHold ? entryIfHeld(W) : 0;
      if (!Entry)
        return false;
      if (Turn % ++Count == 0)
        Chosen = {&W, false, entryOf(W), Entry};
      Turn = mixHash(Turn) >> 32;
      return false;
    });
    return Count <= Most ? Chosen : Owner();
  }

  Owner initialising() const {
    Watched *Found =
        findThread([&](const Watched &W) { return isInitialising(W); });
    return {Found, !Found};
  }

  /// GNAT's record of a task has its pthread_t near the start.
  Owner task() const {
    uint64_t Record[80] = {};
    subject::read(Address, Record, sizeof(Record));
    return {findThread([&](const Watched &W) {
      uint64_t Wanted = threadPointerOf(W);
      bool IsThere = false;
      for (uint64_t Word : Record)
        IsThere |= Word == Wanted;
      return IsThere;
    })};
  }

private:
  template <typename Predicate> Watched *findThread(Predicate Matches) const {
    for (Watched *W = First; W; W = W->Next)
      if (Thread::isLive(W->Tenure) && Matches(*W))
        return W;
    return nullptr;
  }

  static uint64_t threadPointerOf(const Watched &W) {
    return W.CursorAddress - offsetOfCursor();
  }

  uint64_t entryOf(const Watched &W) const {
    return W.CursorAddress + abi::HeldLocksOffset +
           abi::heldLockIndex(Address) * sizeof(uint32_t);
  }

  /// Zero if it is not. A thread notes a lock as soon as it wants it.
  uint32_t entryIfHeld(Watched &W) const {
    uint32_t Index = abi::heldLockIndex(Address);
    if (W.Locks.IsInUseKnown && !(W.Locks.InUse >> Index & 1))
      return 0;
    auto Seen = subject::read<abi::ThreadWords>(W.CursorAddress);
    W.Locks.InUse = 0;
    for (const uint32_t &Entry : Seen.HeldLocks)
      W.Locks.InUse |= uint32_t{Entry != 0} << (&Entry - Seen.HeldLocks);
    W.Locks.IsInUseKnown = W.State && W.State != 'R';
    constexpr uint32_t Deepest = 64;
    uint32_t Entry = Seen.HeldLocks[Index], Depth = Entry ? Deepest : 0;
    while (Depth && static_cast<uint32_t>(Depth * Address) != Entry)
      --Depth;
    if (Depth != 1)
      return Depth ? Entry : 0;
    const auto *S = arena::at<Sample>(look(W, Stack, /*MaySkip=*/false).Place);
    return S && notedAt(*S, W.CursorAddress).Address != Address ? Entry : 0;
  }

  /// glibc's record of a thread leads to its handlers. That of pthread_once has
  /// the flag's address just before it.
  bool isInitialising(const Watched &W) const {
    constexpr uint64_t HandlersOffset = 0x2f8, MostHandlers = 8;
    struct Frame {
      uint64_t Flag, IsDue;
      _pthread_cleanup_buffer Handler;
    };
    auto At = subject::read<uint64_t>(threadPointerOf(W) + HandlersOffset);
    for (uint64_t Left = MostHandlers; At && Left; --Left) {
      auto Found = subject::read<Frame>(At - offsetof(Frame, Handler));
      if (Found.Flag == Address)
        return true;
      At = addressOf(Found.Handler.__prev);
    }
    return false;
  }

  const Watched &Waiter;
  const uint64_t Address;
  Watched *First;
  StackReader &Stack;
};

} // namespace

Owner findOwner(const Watched &Waiter, Watched *First, StackReader &Stack,
                uint64_t Turn) {
  Search Threads(Waiter, First, Stack);
  switch (Waiter.Locks.Wants.Address ? Waiter.Locks.Wants.Kind
                                     : LockKind::None) {
  case LockKind::Other:
  case LockKind::Mutex:
  case LockKind::Protected:
    return Threads.inMutex();
  case LockKind::ReaderWriter:
    return Threads.inReaderWriter(Turn);
  case LockKind::Critical:
  case LockKind::OpenMP:
    return Threads.amongNotes(/*Most=*/1, Turn);
  case LockKind::Once:
    return Threads.initialising();
  case LockKind::Rendezvous:
    return Threads.task();
  case LockKind::None:
  case LockKind::File:
    break;
  }
  return {};
}

} // namespace footfall::rt

// glibc keeps the owner's id in a mutex, the writer's in a reader-writer lock,
// and the owner's thread pointer in a stream's lock. Readers, and the holders
// of OpenMP's locks, are known by what their probes have noted. The thread that
// is initialising something has the call that does so on its stack.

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
      if (&W == &Waiter || !holds(W))
        return false;
      if (Turn % ++Count == 0)
        Chosen = {&W, false, entryOf(W), static_cast<uint32_t>(Address)};
      Turn = mixHash(Turn) >> 32;
      return false;
    });
    return Count <= Most ? Chosen : Owner();
  }

  /// One that came by the waiter's own call site, or else the only one.
  Owner initialising() const {
    const Sample &Own = *arena::at<Sample>(Waiter.Last.Place);
    Watched *Any = nullptr, *Alike = nullptr;
    uint32_t NumAny = 0, NumAlike = 0;
    findThread([&](Watched &W) {
      const Slot *Call = &W == &Waiter ? nullptr : initialisationIn(W);
      if (!Call)
        return false;
      Any = &W;
      ++NumAny;
      if (isSameSite(*Call, *arena::at<Slot>(Own.Slot))) {
        Alike = &W;
        ++NumAlike;
      }
      return false;
    });
    return {NumAlike == 1 ? Alike : NumAny == 1 ? Any : nullptr, !NumAny};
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

  /// A thread notes a lock as soon as it wants it.
  bool holds(Watched &W) const {
    uint32_t Index = abi::heldLockIndex(Address);
    if (W.Locks.IsInUseKnown && !(W.Locks.InUse >> Index & 1))
      return false;
    auto Seen = subject::read<abi::ThreadWords>(W.CursorAddress);
    W.Locks.InUse = 0;
    for (const uint32_t &Entry : Seen.HeldLocks)
      W.Locks.InUse |= uint32_t{Entry != 0} << (&Entry - Seen.HeldLocks);
    W.Locks.IsInUseKnown = W.State && W.State != 'R';
    if (Seen.HeldLocks[Index] != static_cast<uint32_t>(Address))
      return false;
    const auto *S = arena::at<Sample>(look(W, Stack, /*MaySkip=*/false).Place);
    return S && notedAt(*S, W.CursorAddress).Address != Address;
  }

  static bool isSameSite(const Slot &A, const Slot &B) {
    const Node &First = *ownerOf(&A), &Second = *ownerOf(&B);
    return isSameFunction(First, Second) &&
           &A - First.slots() == &B - Second.slots();
  }

  /// The innermost call on its stack that runs something once, or null.
  const Slot *initialisationIn(Watched &W) const {
    if (W.Locks.Wants.Address == Address)
      return nullptr;
    Ref Place = W.State == 'R' || !W.State
                    ? look(W, Stack, /*MaySkip=*/false).Place
                    : W.Last.Place;
    uint64_t Left = arena::committed() / sizeof(Node);
    image::View Image = arena::view();
    for (const auto *S = Image.get<Sample>(Place); S && Left;
         S = Image.get<Sample>(S->Above))
      for (const auto *N = Image.get<Node>(S->Node); N && --Left;
           N = N->Flags & file::Coarse ? nullptr : Image.get<Node>(N->Parent)) {
        const auto *From =
            N->Type == NodeKind::Entry ? Image.get<Node>(N->Parent) : nullptr;
        const auto *Call = Image.get<Slot>(N->ParentSlot);
        const abi::LockFunction *Callee =
            From && Call ? lockCall(lockCallFor(siteWord(*From, *Call) &
                                                abi::SiteHashMask))
                         : nullptr;
        if (Callee && Callee->Kind == LockKind::Once)
          return Call;
      }
    return nullptr;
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

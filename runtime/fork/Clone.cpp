// clone runs no fork handler, so its child is told here that it is one.
//
// A child that shares its parent's memory, and is given no thread
// pointer, also shares its parent's thread-local storage. Two tasks cannot run
// on one cursor. So the child gets a copy of that storage, and what it has
// changed there is handed back when its function returns.

#include "fork/Children.h"
#include "process/Process.h"
#include "timeline/Streams.h"
#include "tree/Threads.h"
#include "x86_64/Processor.h"

#include <link.h>
#include <linux/sched.h>
#include <signal.h>

extern "C" int libraryClone(int (*)(void *), void *, int, void *,
                            ...) asm("__clone");

namespace footfall::rt {
namespace {

/// The C library's control block, above the thread pointer, is smaller.
constexpr uint64_t MostAbove = PageSize, MostBelow = uint64_t{64} << 20;
/// Of any thread-local variable.
constexpr uint64_t StorageAlignment = PageSize;

/// Followed by the storage as it was, and then by the child's.
struct Loan {
  int (*Function)(void *);
  void *Argument;
  /// The parent's storage starts at Begin.
  uint64_t Begin, Size, ThreadPointer, MappedSize;

  char *original() { return reinterpret_cast<char *>(this + 1); }
  char *copy() {
    return pointerTo<char>(
        roundUp(addressOf(original()) + Size, StorageAlignment) +
        Begin % StorageAlignment);
  }
  uint64_t ownPointer() { return addressOf(copy()) + ThreadPointer - Begin; }
};

/// The blocks that the loader has put just below the thread pointer.
uint64_t findLowestBlock(uint64_t ThreadPointer) {
  struct Search {
    uint64_t Top, Lowest;
  } State{ThreadPointer, smaller(addressOf(&Words), addressOf(&errno))};
  dl_iterate_phdr(
      [](dl_phdr_info *Module, size_t, void *Erased) {
        auto &S = *static_cast<Search *>(Erased);
        uint64_t Block = addressOf(Module->dlpi_tls_data), At = S.Lowest;
        while (S.Top - Block < MostBelow && At > Block &&
               isReadable(larger(Block, At - PageSize)))
          At = larger(Block, At - PageSize);
        S.Lowest = At == Block ? Block : S.Lowest;
        return 0;
      },
      &State);
  return State.Lowest;
}

Loan *lend(int (*Function)(void *), void *Argument) {
  uint64_t Pointer = addressOf(__builtin_thread_pointer());
  uint64_t Begin = findLowestBlock(Pointer), End = Pointer + MostAbove;
  if (!isReadable(End - sizeof(uint64_t)))
    End -= End % PageSize;
  uint64_t Size = End - Begin;
  uint64_t MappedSize = sizeof(Loan) + 2 * (Size + StorageAlignment);
  auto *L = reinterpret_cast<Loan *>(mapMemory(MappedSize));
  if (!L)
    return nullptr;
  *L = {Function, Argument, Begin, Size, Pointer, MappedSize};
  __builtin_memcpy(L->copy(), pointerTo<char>(Begin), Size);
  *pointerTo<uint64_t>(L->ownPointer()) = L->ownPointer();
  return L;
}

[[gnu::noinline]] int runOnLoan(Loan &L) {
  auto Reset = [] {
    forgetThread();
    timeline::forgetRing();
  };
  Reset();
  __builtin_memcpy(L.original(), L.copy(), L.Size);
  int Status = L.Function(L.Argument);
  endThread();
  Reset();
  for (uint64_t I = 0; I != L.ThreadPointer - L.Begin; ++I)
    if (L.copy()[I] != L.original()[I])
      pointerTo<char>(L.Begin)[I] = L.copy()[I];
  return Status;
}

int startChild(void *Erased) {
  Loan &L = *static_cast<Loan *>(Erased);
  int Status = runOnLoan(L);
  // No handler may run once the storage has gone. The task ends next.
  const uint64_t All = ~uint64_t{0};
  if (systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &All, nullptr, sizeof(All)) ==
          0 &&
      setThreadPointer(L.ThreadPointer))
    systemCall(SYS_munmap, &L, L.MappedSize);
  return Status;
}

/// On the parent's stack, of which the child has a copy.
struct Start {
  int (*Function)(void *);
  void *Argument;
};

int startForkedChild(void *Erased) {
  checkForFork();
  const Start &Wanted = *static_cast<Start *>(Erased);
  return Wanted.Function(Wanted.Argument);
}

} // namespace

// These two are for Wrappers.S.

extern "C" long footfallInNewTask() {
  checkForFork();
  return 0;
}

extern "C" int footfallClone(int (*Function)(void *), void *Stack, int Flags,
                             void *Argument, int *ParentTid, void *Storage,
                             int *ChildTid) {
  checkForFork();
  children::Courier Ahead(Flags);
  // With its parent's descriptors, or its own thread pointer, it is left until
  // a probe notices.
  if (Start Wanted{Function, Argument};
      Function && !(Flags & (CLONE_VM | CLONE_SETTLS | CLONE_FILES)))
    return libraryClone(startForkedChild, Stack, Flags, &Wanted, ParentTid,
                        Storage, ChildTid);
  bool SharesCursor =
      Function && (Flags & (CLONE_VM | CLONE_SETTLS | CLONE_VFORK)) == CLONE_VM;
  Loan *L = SharesCursor ? lend(Function, Argument) : nullptr;
  if (!L) {
    if (SharesCursor)
      arena::noteLoss(file::SharedCounters);
    return libraryClone(Function, Stack, Flags, Argument, ParentTid, Storage,
                        ChildTid);
  }
  int Result = libraryClone(startChild, Stack, Flags | CLONE_SETTLS, L,
                            ParentTid, L->ownPointer(), ChildTid);
  if (Result < 0)
    systemCall(SYS_munmap, L, L->MappedSize);
  return Result;
}

} // namespace footfall::rt

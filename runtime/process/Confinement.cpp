// The C library's functions with which a program confines itself. The runtime
// takes their place, so that it hears of a call whoever makes it. Each makes
// the very system call that the library's would.

#include "arena/Extents.h"
#include "fork/Children.h"
#include "keeper/Keeper.h"
#include "linking/Interface.h"
#include "process/Process.h"
#include "system/OwnCode.h"
#include "system/ProcFs.h"
#include "system/Seccomp.h"
#include "timeline/Clock.h"
#include "timeline/Streams.h"

#include <linux/prctl.h>
#include <linux/sched.h>
#include <linux/seccomp.h>

namespace footfall::rt {
namespace {

struct Call {
  long Number;
  long Arguments[6];
  long make() const { return rawSystemCall(Number, Arguments); }
};

/// The arena grows by mremap, and the tables beside it by mmap. So take their
/// addresses while that is allowed.
void prepareFor(const seccomp::Filter &New) {
  // Rewritten code needs as much as its stacks use, which is mostly 8 MiB.
  constexpr uint64_t RoomForTables = uint64_t{16} << 20;
  const long Map[6] = {0, PageSize, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1};
  if (!seccomp::permits(New, SYS_mmap, Map))
    stockMemory(smaller(RoomForTables, limitOn(RLIMIT_AS) / 64));
  const long Stretch[6] = {static_cast<long>(addressOf(arena::base())),
                           PageSize, 2 * PageSize};
  const long Move[6] = {Stretch[0], 0, PageSize, MREMAP_MAYMOVE};
  if (seccomp::permits(New, SYS_mremap, Stretch) &&
      seccomp::permits(New, SYS_mremap, Move))
    return;
  // Events come between the file's later parts, which are then out of reach.
  constexpr uint64_t RoomForRings = uint64_t{32} << 20;
  if (clock::isChosen())
    keeper::grow(arena::committed() + RoomForRings);
  extents::reserve(2 * arena::header().Budget);
}

/// \p Program is null for strict mode.
long installFilter(const Call &Wanted, const sock_fprog *Program) {
  checkForFork();
  // A child of vfork would leave its filter on its parent's record.
  seccomp::Filter *Copy =
      isBorrowingMemory() ? nullptr : seccomp::copy(Program);
  if (!Copy)
    return Wanted.make();
  if (isProfiling()) {
    keeper::Turn Mine;
    prepareFor(*Copy);
    // Strict mode takes the processor's clock away.
    if (!Program)
      timeline::stopForGood();
  }
  // Not within a turn: the filter may forbid unblocking signals at its end.
  seccomp::obey(*Copy);
  long Result = Wanted.make();
  if (Result < 0)
    seccomp::withdraw(*Copy);
  return Result;
}

bool isRuntimes(uint64_t Address) {
  return Address - addressOf(arena::base()) < arena::mapped() ||
         isInStock(Address) || (isOwnLibrary() && ownCode().contains(Address));
}

/// The kernel refuses if all of the process's addresses exceed the limit, and
/// the runtime's are not the program's.
long lockProgramOnly(long Flags) {
  // Nothing may change if the program's own exceed it too.
  uint64_t Total = 0;
  auto Add = [](Range Place, bool, void *Sum) {
    if (!isRuntimes(Place.Begin))
      *static_cast<uint64_t *>(Sum) += Place.End - Place.Begin;
  };
  uint64_t Limit = limitOn(RLIMIT_MEMLOCK, /*IfUnknown=*/0);
  if (!forEachMapping(Add, &Total) || Total > Limit)
    return -ENOMEM;
  struct Attempt {
    bool IsOnFault;
    long Result;
  } Locking{(Flags & MCL_ONFAULT) != 0, 0};
  auto Lock = [](Range Place, bool IsAccessible, void *Erased) {
    auto &A = *static_cast<Attempt *>(Erased);
    if (!IsAccessible || isRuntimes(Place.Begin))
      return;
    long Result = systemCall(A.IsOnFault ? SYS_mlock2 : SYS_mlock, Place.Begin,
                             Place.End - Place.Begin, MLOCK_ONFAULT);
    // mlockall too passes over pages that cannot be brought in.
    A.Result = Result == -ENOMEM || A.Result ? A.Result : Result;
  };
  if (!forEachMapping(Lock, &Locking) || Locking.Result)
    return -ENOMEM;
  return Flags & MCL_FUTURE ? systemCall(SYS_mlockall, Flags & ~MCL_CURRENT)
                            : 0;
}

long lockMemory(const Call &Wanted) {
  keeper::Turn Mine;
  long Result = Wanted.make();
  if (Result == -ENOMEM && arena::base())
    Result = lockProgramOnly(Wanted.Arguments[0]);
  if (Result == 0) {
    LocksNewMemory = Wanted.Arguments[0] & MCL_FUTURE;
    systemCall(SYS_munlock, arena::base(), arena::mapped());
    if (isOwnLibrary())
      systemCall(SYS_munlock, ownCode().Begin, ownCode().End - ownCode().Begin);
  }
  return Result;
}

long changeNamespaces(const Call &Wanted, bool MayChangeNetwork) {
  long Result = Wanted.make();
  checkForFork();
  if (Result == 0 && MayChangeNetwork && isProfiling())
    children::replaceSocket();
  return Result;
}

long cloneAsFork(const Call &Wanted) {
  checkForFork();
  children::Courier Ahead(Wanted.Arguments[0]);
  long Result = Wanted.make();
  checkForFork();
  return Result;
}

long make(const Call &Wanted) {
  const long *A = Wanted.Arguments;
  // As the kernel does, since a caller may pass an int in a register.
  auto First = static_cast<int>(A[0]);
  const auto *Program = pointerTo<sock_fprog>(A[2]);
  switch (Wanted.Number) {
  case SYS_prctl:
    if (First == PR_SET_SECCOMP && A[1] == SECCOMP_MODE_STRICT)
      return installFilter(Wanted, nullptr);
    if (First == PR_SET_SECCOMP && A[1] == SECCOMP_MODE_FILTER && Program)
      return installFilter(Wanted, Program);
    if (First == PR_SET_TSC && A[1] == PR_TSC_SIGSEGV && isProfiling())
      timeline::stopForGood();
    break;
  case SYS_seccomp:
    // libseccomp tries strict mode with a bad flag, to see if the call exists.
    if (First == SECCOMP_SET_MODE_STRICT && !static_cast<int>(A[1]) && !Program)
      return installFilter(Wanted, nullptr);
    if (First == SECCOMP_SET_MODE_FILTER && Program)
      return installFilter(Wanted, Program);
    break;
  case SYS_clone:
    return cloneAsFork(Wanted);
  case SYS_mlockall:
    return lockMemory(Wanted);
  case SYS_unshare:
    return changeNamespaces(Wanted, First & CLONE_NEWNET);
  case SYS_setns:
    return changeNamespaces(Wanted,
                            !static_cast<int>(A[1]) || (A[1] & CLONE_NEWNET));
  default:
    break;
  }
  return Wanted.make();
}

} // namespace

long confine(long Number, const long *A) {
  return make({Number, {A[0], A[1], A[2], A[3], A[4]}});
}

extern "C" long footfallSetErrno(long Result) {
  constexpr long LargestError = 4095;
  if (Result >= 0 || Result < -LargestError)
    return Result;
  errno = static_cast<int>(-Result);
  return -1;
}

/// For Wrappers.S.
extern "C" long footfallConfine(long A, long B, long C, long D, long E,
                                long Number) {
  const long Arguments[6] = {A, B, C, D, E};
  // The error number is this copy's C library's all the same.
  return footfallSetErrno(
      (FirstCopysConfine ? FirstCopysConfine : confine)(Number, Arguments));
}

} // namespace footfall::rt

// The C library's functions with which a program confines itself. The runtime
// takes their place, so that it hears of a call whoever makes it. Each makes
// the very system call that the library's would.

#include "Children.h"
#include "Clock.h"
#include "Extents.h"
#include "Keeper.h"
#include "OwnCode.h"
#include "ProcFs.h"
#include "Process.h"
#include "Seccomp.h"
#include "Streams.h"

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

/// The arena grows by mremap, so take its addresses while that is allowed.
void prepareFor(const seccomp::Filter &New) {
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
         (isOwnLibrary() && ownCode().contains(Address));
}

/// The kernel refuses if all of the process's addresses exceed the limit, and
/// the runtime's are not the program's.
long lockProgramOnly(long Flags) {
  struct Attempt {
    long Flags, Result;
  } Locking{Flags & MCL_ONFAULT ? MLOCK_ONFAULT : 0, 0};
  auto Lock = [](uint64_t Begin, uint64_t End, void *Erased) {
    auto &A = *static_cast<Attempt *>(Erased);
    if (!A.Result && !isRuntimes(Begin))
      A.Result = systemCall(SYS_mlock2, Begin, End - Begin, A.Flags);
  };
  if (!forEachMapping(Lock, &Locking) || Locking.Result) {
    systemCall(SYS_munlockall);
    return -ENOMEM;
  }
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
  case SYS_mlockall:
    return lockMemory(Wanted);
  case SYS_unshare:
    return changeNamespaces(Wanted, First & CLONE_NEWNET);
  case SYS_setns:
    return changeNamespaces(Wanted,
                            !static_cast<int>(A[1]) || (A[1] & CLONE_NEWNET));
  }
  return Wanted.make();
}

} // namespace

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
  return footfallSetErrno(make({Number, {A, B, C, D, E}}));
}

} // namespace footfall::rt

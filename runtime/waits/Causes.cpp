// The callee's name often says why. Otherwise the kernel tells which system
// call the thread is in, and for a futex, the words around it tell a lock from
// a condition. Their layout is glibc's, which <pthread.h> has.

#include "waits/Causes.h"
#include "keeper/Subject.h"
#include "system/OwnCode.h"
#include "system/SystemCallSet.h"

#include <linux/futex.h>
#include <pthread.h>
#include <stddef.h>

using footfall::abi::LockStep;
using footfall::file::LockKind;
using footfall::file::PartKind;

namespace footfall::rt {
namespace {

constexpr uint64_t NumLockCalls =
    sizeof(abi::LockFunctions) / sizeof(*abi::LockFunctions);
static_assert(NumLockCalls < UINT8_MAX);

constexpr struct LockHashes {
  constexpr LockHashes() {
    for (uint64_t I = 0; I != NumLockCalls; ++I) {
      Slice Name = abi::LockFunctions[I].Name;
      Of[I] = hashOf(Name);
    }
  }
  uint32_t Of[NumLockCalls] = {};
} Hashes;

const abi::LockFunction *lockCallAt(const Sample &S) {
  return S.LockCall && !childIn(*arena::at<Slot>(S.Slot)) ? lockCall(S.LockCall)
                                                          : nullptr;
}

Cause waitFor(LockKind Kind, uint64_t Address = 0, bool IsTimed = false) {
  return {PartKind::LockWait, {Kind, IsTimed, Address}};
}

Cause causeOfCall(uint64_t Number) {
  constexpr uint64_t EpollPwait2 = 441, FutexWaitv = 449;
  switch (Number) {
  case SYS_nanosleep:
  case SYS_clock_nanosleep:
  case SYS_wait4:
  case SYS_waitid:
    return {PartKind::Asleep};
  case SYS_epoll_wait:
  case SYS_epoll_pwait:
  case EpollPwait2:
  case SYS_poll:
  case SYS_ppoll:
  case SYS_select:
  case SYS_pselect6:
  case SYS_accept:
  case SYS_accept4:
  case SYS_pause:
  case SYS_rt_sigsuspend:
  case SYS_rt_sigtimedwait:
  case SYS_msgrcv:
  case SYS_mq_timedreceive:
  case FutexWaitv:
    return {PartKind::Idle};
  case SYS_flock:
  case SYS_fcntl:
    return waitFor(LockKind::File);
  default:
    return {};
  }
}

/// Of the reader-writer lock that has a futex at \p Address, or zero.
uint64_t readerWriterAround(uint64_t Address) {
  using Fields = __pthread_rwlock_arch_t;
  uint64_t Start =
      Address - (Address % alignof(Fields) ? offsetof(Fields, __writers_futex)
                                           : offsetof(Fields, __wrphase_futex));
  auto Lock = subject::read<Fields>(Start);
  return Lock.__readers && !Lock.__pad3 && !Lock.__pad4 && !Lock.__pad2 &&
                 Lock.__flags <= PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP
             ? Start
             : 0;
}

Cause causeOfFutex(const BlockedCall &Call, const abi::LockFunction *Callee) {
  // The values on which glibc's and libgomp's locks sleep. A mutex with a
  // ceiling has that in the upper bits.
  constexpr uint32_t Contended = 2, BelowCeiling = 0x7ffff, WritersTurn = 3,
                     GompContended = UINT32_MAX;
  // Where a mutex has its owner and its users, a stream's lock has a pointer.
  constexpr uint32_t MostThreadIds = 1 << 22, MostUsers = 1 << 14;
  uint64_t Address = Call.Arguments[0];
  uint32_t Operation = Call.Arguments[1] & FUTEX_CMD_MASK,
           Value = Call.Arguments[2];
  bool IsTimed = Call.Arguments[3];
  if (Callee && Callee->Kind != LockKind::None)
    return waitFor(Callee->Kind, Address, IsTimed);
  if (Operation != FUTEX_WAIT && Operation != FUTEX_WAIT_BITSET)
    return waitFor(LockKind::Mutex, Address, IsTimed);
  // Through syscall(2) come futures and latches, and locks of any design.
  if (ownCode().contains(Call.Address) && isOwnLibrary())
    return {Value == Contended ? PartKind::Other : PartKind::Idle};

  bool MayBeMutex = (Value & BelowCeiling) == Contended,
       MayBeRobust = Value > FUTEX_WAITERS;
  if ((MayBeMutex || MayBeRobust) && Address % alignof(pthread_mutex_t) == 0)
    if (auto Mutex = subject::read<__pthread_mutex_s>(Address);
        Mutex.__nusers && Mutex.__nusers < MostUsers &&
        static_cast<uint32_t>(Mutex.__owner) < MostThreadIds &&
        (MayBeMutex ||
         static_cast<uint32_t>(Mutex.__owner) == (Value & FUTEX_TID_MASK)) &&
        (Operation == FUTEX_WAIT || !Callee))
      return waitFor(LockKind::Mutex, Address, IsTimed);
  if (Callee)
    return {PartKind::Idle};
  if (Operation == FUTEX_WAIT)
    return Value == Contended || Value == GompContended
               ? waitFor(LockKind::Other, Address, IsTimed)
               : Cause{PartKind::Idle};
  uint64_t Start = Value == Contended || Value == WritersTurn
                       ? readerWriterAround(Address)
                       : 0;
  return Start ? waitFor(LockKind::ReaderWriter, Start, IsTimed)
               : Cause{PartKind::Idle};
}

} // namespace

uint8_t lockCallFor(uint32_t NameHash) {
  for (uint64_t I = 0; I != NumLockCalls; ++I)
    if (Hashes.Of[I] == NameHash)
      return I + 1;
  return 0;
}

const abi::LockFunction *lockCall(uint8_t Number) {
  return Number && Number <= NumLockCalls ? &abi::LockFunctions[Number - 1]
                                          : nullptr;
}

bool isMeantToWait(const Sample &S) {
  PartKind Is = causeOfCall(S.SystemCall).Is;
  const abi::LockFunction *Callee = lockCall(S.LockCall);
  return Is == PartKind::Idle || Is == PartKind::Asleep ||
         S.SystemCall == SYS_sched_yield ||
         (Callee && Callee->Kind == LockKind::None);
}

Want notedAt(const Sample &S, uint64_t CursorAddress) {
  const abi::LockFunction *Callee = lockCallAt(S);
  if (!Callee || Callee->Step == LockStep::Waits ||
      Callee->Step == LockStep::Gives)
    return {};
  return {Callee->Kind, Callee->Step == LockStep::Tries,
          subject::read<uint64_t>(CursorAddress + abi::WantedLockOffset)};
}

Cause findCause(const Sample &S, uint64_t Tid, uint64_t CursorAddress) {
  if (Want Noted = notedAt(S, CursorAddress)) {
    Noted.IsTimed |=
        Noted.Kind == LockKind::Rendezvous && readSystemCall(Tid).Arguments[3];
    return {PartKind::LockWait, Noted};
  }
  if (S.SystemCall < SystemCallSet::AnyCall &&
      !childIn(*arena::at<Slot>(S.Slot)))
    return causeOfCall(S.SystemCall);
  const abi::LockFunction *Callee = lockCallAt(S);
  Callee = Callee && Callee->Step == LockStep::Waits ? Callee : nullptr;
  BlockedCall Call = readSystemCall(Tid);
  if (Call.State == BlockedCall::InCall)
    return Call.Number == SYS_futex ? causeOfFutex(Call, Callee)
                                    : causeOfCall(Call.Number);
  if (Call.State == BlockedCall::Running)
    return {PartKind::Runnable};
  if (Call.State == BlockedCall::OutsideCalls || !Callee)
    return {};
  return Callee->Kind == LockKind::None ? Cause{PartKind::Idle}
                                        : waitFor(Callee->Kind);
}

} // namespace footfall::rt

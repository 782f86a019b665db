// A process that cannot have a keeper, or whose keeper has been killed, runs
// the same jobs itself.

#include "keeper/Keeper.h"
#include "keeper/Control.h"
#include "measure/Recording.h"
#include "timeline/Streams.h"
#include "tree/Threads.h"

#include <sys/prctl.h>

namespace footfall::rt {

Control Shared{};

namespace keeper {
namespace {

/// Enough for zstd, whatever the caller's stack is.
constexpr uint64_t StackSize = 128 * uint64_t{1024};
constexpr uint64_t LifeCheckInterval = 50 * Millisecond;

/// It changes within a turn.
Role Current = Role::Alone;

/// Acquire and release, as for any lock.
enum : uint32_t { Free, Taken, Wanted };
uint32_t Lock;
__thread bool HasTurn;

/// Within a turn.
bool IsInJob;
char *Stack;

void takeOver() {
  Current = Role::Alone;
  extents::follow();
  live::takeOver();
  arena::noteLoss(file::NoSampler);
  timeline::stopForGood();
  recording::resume();
}

/// False if the keeper has died.
bool post(const Request &Asked) {
  Shared.Asked = Asked;
  __atomic_store_n(&Shared.IsPosted, true, __ATOMIC_RELEASE);
  Shared.ring();
  for (;;) {
    bool WasLost = Shared.hasLostKeeper();
    if (!__atomic_load_n(&Shared.IsPosted, __ATOMIC_ACQUIRE))
      return true;
    if (WasLost)
      return false;
    waitWhile(Shared.IsPosted, true, LifeCheckInterval);
  }
}

/// The keeper runs the program's file, which nobody can write to until it ends.
void waitForEnd() {
  if (__atomic_load_n(&Shared.ExpectedChildren, __ATOMIC_RELAXED) > 0)
    return;
  uint32_t Life =
      __atomic_or_fetch(&Shared.Life, FUTEX_WAITERS, __ATOMIC_RELAXED);
  if (!(Life & FUTEX_OWNER_DIED))
    waitWhile(Shared.Life, Life, LifeCheckInterval);
}

bool performHere(const Request &Asked) {
  // Any probe may need this one, and it takes little stack.
  if (Asked.What == Job::Grow)
    return perform(Asked);
  Stack = Stack ? Stack : mapMemory(StackSize);
  bool Succeeded = false;
  keepingVectors([&] { Succeeded = perform(Asked); },
                 Stack ? Stack + StackSize : nullptr);
  return Succeeded;
}

} // namespace

Role role() { return Current; }
void setRole(Role New) { Current = New; }

Turn::Turn() : IsOutermost(!HasTurn) {
  if (!IsOutermost)
    return;
  if ((Waiter = Current == Role::Kept ? ThisThread : nullptr)) {
    Start = readClock();
    __atomic_store_n(&Waiter->OverheadSince, Start, __ATOMIC_RELAXED);
  }
  if (uint32_t Seen = Free; !__atomic_compare_exchange_n(
          &Lock, &Seen, Taken, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
    while (__atomic_exchange_n(&Lock, Wanted, __ATOMIC_ACQUIRE) != Free)
      waitWhile(Lock, Wanted, LifeCheckInterval);
  HasTurn = true;
}

Turn::~Turn() {
  if (!IsOutermost)
    return;
  flushWriteFailure();
  HasTurn = false;
  if (__atomic_exchange_n(&Lock, Free, __ATOMIC_RELEASE) == Wanted)
    wakeWaiter(Lock);
  if (Waiter) {
    Waiter->OverheadNs += larger(readClock(), Start) - Start;
    __atomic_store_n(&Waiter->OverheadSince, 0, __ATOMIC_RELEASE);
  }
}

void forget() {
  Lock = Free;
  HasTurn = IsInJob = false;
}

bool ask(Job What, uint64_t First, uint64_t Second) {
  if (Current == Role::Keeper)
    return perform({What, 0, First, Second});
  Turn Mine;
  Request Asked{What, arena::refOf(ThisThread), First, Second};
  // With a keeper, that takes a signal which a sandbox has left unblocked.
  if (IsInJob)
    return Current == Role::Alone && perform(Asked);
  IsInJob = true;
  if (Current == Role::Kept && !post(Asked))
    takeOver();
  bool Succeeded =
      Current == Role::Kept ? Shared.Succeeded : performHere(Asked);
  if (What == Job::Finish && Current == Role::Kept) {
    extents::follow();
    waitForEnd();
    Current = Role::Alone;
  }
  IsInJob = false;
  return Succeeded;
}

bool grow(uint64_t Needed) {
  if (Current == Role::Keeper)
    return live::grow(Needed);
  Turn Mine;
  auto Follow = [] { return Current != Role::Kept || extents::follow(); };
  if (Follow() && Needed > arena::committed() && ask(Job::Grow, Needed))
    Follow();
  return Needed <= arena::committed();
}

void allowInspection(bool Allow) {
  if (Current == Role::Kept && Shared.KeeperPid)
    systemCall(SYS_prctl, PR_SET_PTRACER, Allow ? Shared.KeeperPid : 0);
}

} // namespace keeper
} // namespace footfall::rt

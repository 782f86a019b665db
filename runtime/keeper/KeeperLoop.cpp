// The keeper does one thing at a time: a job, a tick of the sampler, or some of
// the timeline's events. If its process ends with no word, it finishes the file
// all the same.

#include "keeper/KeeperLoop.h"
#include "addresses/AddressSampler.h"
#include "fork/Children.h"
#include "fork/Inheritance.h"
#include "heap/History.h"
#include "keeper/Control.h"
#include "keeper/Subject.h"
#include "measure/Sampler.h"
#include "measure/SymbolNames.h"
#include "output/Save.h"
#include "timeline/EventWriter.h"
#include "waits/Locks.h"
#include "waits/Parts.h"

#include <signal.h>
#include <sys/prctl.h>

namespace footfall::rt::keeper {
namespace {

constexpr uint64_t ChoreInterval = 100 * Millisecond;
/// For a child whose parent has ended at once, as a daemon's does.
constexpr uint64_t LongestWaitForChild = Second;

enum class Outcome : uint8_t { Finished, IsNowChildsKeeper };

uint32_t readBell() { return __atomic_load_n(&Shared.Bell, __ATOMIC_ACQUIRE); }

/// Returns whether it was the last job.
bool serve(Sampler &Clock) {
  Request Asked = Shared.Asked;
  // The process must not change it between a check and a use.
  asm volatile("" : "+m"(Asked));
  // The others change nothing about where time goes, and can be frequent.
  if (!isSaving() && Asked.What != Job::Grow && Asked.What != Job::MakeRoom &&
      Asked.What != Job::InheritNode && Asked.What != Job::InheritUnit &&
      Asked.What != Job::Watch) {
    Clock.beginJob(Asked.Caller);
    addresses::settle();
    heap::extendHistory(readClock());
  }
  Shared.Succeeded = perform(Asked);
  if ((Asked.What == Job::Watch || Asked.What == Job::SetOn) &&
      arena::view().get<Thread>(Asked.Caller))
    addresses::noteCaller(*arena::at<Thread>(Asked.Caller));
  Clock.endJob();
  __atomic_store_n(&Shared.IsPosted, false, __ATOMIC_RELEASE);
  wakeWaiter(Shared.IsPosted);
  return Asked.What == Job::Finish;
}

bool finishIfGone(Sampler &Clock) {
  if (!subject::hasGone())
    return false;
  if (!isSaving())
    Clock.settle();
  subject::Ending Last = subject::findEnding();
  Last.How == file::Ending::Exec ? addresses::settleAfterExec()
                                 : addresses::settle();
  return perform(
      {Job::Finish, 0, static_cast<uint64_t>(Last.How), Last.Detail});
}

Outcome keepProcess() {
  Sampler Clock;
  uint64_t NextChores = readClock() + ChoreInterval;
  for (uint32_t Answered = readBell() - 1;;) {
    if (uint32_t Bell = readBell(); Bell != Answered) {
      Answered = Bell;
      // In this order, since a job may need what was sent before it.
      bool IsPosted = __atomic_load_n(&Shared.IsPosted, __ATOMIC_ACQUIRE);
      if (children::serve())
        return Outcome::IsNowChildsKeeper;
      if ((IsPosted && serve(Clock)) ||
          (subject::hasRung() && finishIfGone(Clock)))
        return Outcome::Finished;
    }
    if (isSaving()) {
      waitWhile(Shared.Bell, Answered, ChoreInterval);
      if (finishIfGone(Clock))
        return Outcome::Finished;
      continue;
    }
    bool IsBehind = timeline::keepUp();
    uint64_t Now = readClock();
    if (Now < Clock.nextTick()) {
      if (!IsBehind)
        waitWhile(Shared.Bell, Answered, Clock.nextTick() - Now);
      continue;
    }
    if (finishIfGone(Clock))
      return Outcome::Finished;
    // In this order, since a tick may change a thread's period.
    addresses::drain(Now);
    Clock.tick(readClock());
    heap::extendHistory(readClock());
    live::growAhead();
    if (Now >= NextChores) {
      Clock.refreshSomeNames();
      inherit::usedNodes();
      nameSymbols();
      addresses::doChores(readClock());
      NextChores = Now + ChoreInterval;
    }
  }
}

Outcome waitForChildren() {
  for (uint64_t Deadline = readClock() + LongestWaitForChild;;) {
    uint32_t Bell = readBell();
    bool IsExpected =
        __atomic_load_n(&Shared.ExpectedChildren, __ATOMIC_ACQUIRE) > 0;
    if (children::serve())
      return Outcome::IsNowChildsKeeper;
    if (!IsExpected || readClock() >= Deadline)
      return Outcome::Finished;
    waitWhile(Shared.Bell, Bell, Millisecond);
  }
}

} // namespace

void showLife() {
  static robust_list_head List;
  static robust_list Entry;
  Entry.next = &List.list;
  List = {{&Entry},
          static_cast<long>(addressOf(&Shared.Life) - addressOf(&Entry)),
          nullptr};
  Shared.Life = threadId();
  systemCall(SYS_set_robust_list, &List, sizeof(List));
}

void keep() {
  // Its children are keepers, which the program must never be left with.
  const uint64_t Ignore[4] = {addressOf(SIG_IGN)};
  systemCall(SYS_rt_sigaction, SIGCHLD, Ignore, nullptr, sizeof(uint64_t));
  do {
    systemCall(SYS_prctl, PR_SET_CHILD_SUBREAPER, 1);
    live::markAsKept();
    subject::ringAtEnd();
    timeline::resetWriter();
    resetSamples();
    parts::reset();
    heap::resetHistory();
    locks::reset();
    addresses::reset();
  } while (keepProcess() == Outcome::IsNowChildsKeeper ||
           waitForChildren() == Outcome::IsNowChildsKeeper);
  exitAtOnce();
}

} // namespace footfall::rt::keeper

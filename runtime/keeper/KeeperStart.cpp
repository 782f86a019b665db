// The keeper is a fork that runs no other program, so a static executable needs
// nothing beside it. A go-between makes it and ends, which leaves it nobody's
// child: wait does not see it, no SIGCHLD comes of it, and its time is not
// charged to the program. It holds none of the program's descriptors, leaves
// its session, blocks every signal, and drops the memory that it was born with.

#include "keeper/KeeperStart.h"
#include "arena/Arena.h"
#include "fork/Children.h"
#include "keeper/Control.h"
#include "keeper/Keeper.h"
#include "keeper/KeeperLoop.h"
#include "keeper/Subject.h"
#include "system/OwnCode.h"
#include "system/ProcFs.h"
#include "system/Seccomp.h"
#include "x86_64/Processor.h"

#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

namespace footfall::rt::keeper {
namespace {

constexpr uint64_t StackSize = 256 * uint64_t{1024};

// From the process to the go-between, which shares its memory, and back.
char *Stack;
int ProgramPid;
bool ProgramAdoptsOrphans, HasForked;

void unmapRange(uint64_t Begin, uint64_t End) {
  // The kernel seals a few pages of its own.
  if (Begin < End && systemCall(SYS_munmap, Begin, End - Begin) == -EPERM &&
      End - Begin > PageSize) {
    uint64_t Middle = roundUp((Begin + End) / 2, PageSize);
    unmapRange(Begin, Middle);
    unmapRange(Middle, End);
  }
}

/// Or each page that the program changes would stay behind as a copy, and its
/// command line would still be there for ps to show.
void dropProgramMemory() {
  // The record of a sandbox's rules is among that memory.
  if (!ownCode().End || PermitsSystemCall)
    return;
  const Range Needed[] = {
      ownCode(),
      {addressOf(Stack), addressOf(Stack) + StackSize + PageSize},
      {addressOf(arena::base()), addressOf(arena::base()) + arena::mapped()}};
  constexpr uint64_t Top = (uint64_t{1} << 47) - PageSize;
  for (uint64_t At = 0; At != Top;) {
    Range Next{Top, Top};
    for (const Range &R : Needed)
      if (R.Begin >= At && R.Begin < Next.Begin)
        Next = R;
    unmapRange(At, Next.Begin);
    At = Next.End;
  }
}

/// Since Linux 6.12, a thread with shorter turns takes a core as it wakes.
/// Otherwise a tick waits for the program to call the scheduler, and finds it
/// in those calls too often. The keeper's share of the core stays the same.
void askForShortTurns() {
  // The first version of sched_attr. The kernel's header clashes with sched.h.
  struct {
    uint32_t Size, Policy;
    uint64_t Flags;
    uint32_t Nice, Priority;
    uint64_t RuntimeNs, DeadlineNs, PeriodNs;
  } Mine{};
  if (seccomp::killsFor(SYS_sched_setattr) ||
      seccomp::killsFor(SYS_sched_getattr) ||
      systemCall(SYS_sched_getattr, 0, &Mine, sizeof(Mine), 0) != 0 ||
      Mine.Policy != SCHED_OTHER)
    return;
  Mine.RuntimeNs = 100 * Microsecond;
  systemCall(SYS_sched_setattr, 0, &Mine, 0);
}

void goBetween() {
  closeAllBut({live::descriptor()});
  // Above the stack is a blank thread control block. zstd reads its canary.
  useBlankControlBlock(Stack + StackSize);
  // Any process may open its own memory, whatever Yama says of another's.
  long Memory = Descriptor("/proc/self/mem", O_RDONLY).release();
  long Socket = children::createSocket();
  // An orphan would come back to such a program. As a child that signals
  // nothing at its end, the keeper is still hidden from wait.
  long Pid =
      systemCall(SYS_clone, ProgramAdoptsOrphans ? CLONE_PARENT : SIGCHLD);
  if (Pid != 0) {
    HasForked = Pid > 0;
    return;
  }
  showLife();
  setRole(Role::Keeper);
  systemCall(SYS_setsid);
  systemCall(SYS_prctl, PR_SET_NAME, "footfall");
  systemCall(SYS_prctl, PR_SET_TIMERSLACK, 1);
  askForShortTurns();
  // Filters that refuse setrlimit allow this, which the C library calls.
  rlimit Limit{};
  systemCall(SYS_prlimit64, 0, RLIMIT_NOFILE, nullptr, &Limit);
  Limit.rlim_cur = Limit.rlim_max;
  systemCall(SYS_prlimit64, 0, RLIMIT_NOFILE, &Limit, nullptr);
  subject::watch(ProgramPid, ProgramPid, Memory);
  children::listenOn(Socket);
  live::mapAsKeeper();
  dropProgramMemory();
  keep();
}

bool fork() {
  int IsSubreaper = 0;
  systemCall(SYS_prctl, PR_GET_CHILD_SUBREAPER, &IsSubreaper);
  ProgramPid = processId();
  ProgramAdoptsOrphans = IsSubreaper || ProgramPid == 1;
  HasForked = false;
  Stack = mapMemory(StackSize + PageSize);
  if (!Stack)
    return false;
  long GoBetween = cloneAndCall(CLONE_VM | CLONE_VFORK | CLONE_UNTRACED,
                                Stack + StackSize, goBetween);
  if (GoBetween > 0)
    systemCall(SYS_wait4, GoBetween, nullptr, __WCLONE, nullptr);
  systemCall(SYS_munmap, Stack, StackSize + PageSize);
  return HasForked;
}

} // namespace

void start() {
  Turn Mine;
  live::create(arena::used());
  // Valgrind would take a keeper for a second program. The first process of a
  // new namespace would take it down as it ends.
  bool IsKept = !isUnderValgrind() && !isAboutToEnterPidNamespace() &&
                extents::createSpill() && fork();
  live::letGo(IsKept);
  if (!IsKept)
    return arena::noteLoss(file::NoSampler);
  setRole(Role::Kept);
  ask(Job::Nothing);
}

} // namespace footfall::rt::keeper

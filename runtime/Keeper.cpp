// The keeper is made with clone, behind the C library's back. pthread_create
// would call the program's malloc, and would switch malloc, stdio and
// shared_ptr to their slower multi-threaded paths.
//
// It blocks every signal, so none of the program's goes astray, and a file-size
// limit cannot kill anything. It has its own descriptors and working directory,
// so a program that closes or reuses descriptors, or calls chroot, cannot touch
// the profile. Its stack is large enough for zstd, whatever the caller's is.

#include "Keeper.h"
#include "EventWriter.h"
#include "LiveFile.h"
#include "ProcFs.h"
#include "Process.h"
#include "Sampler.h"
#include "SymbolNames.h"
#include "Warning.h"

#include <linux/close_range.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>

namespace footfall::rt::keeper {
namespace {

constexpr uint64_t StackSize = 256 * uint64_t{1024};
constexpr uint64_t ChoreInterval = 100 * Millisecond;

/// The thread that may post a job, or zero. Probes take it only when the live
/// file has to grow. Acquire and release, as for any lock.
int Holder;

/// Passes between the holder and the keeper with release and acquire, and the
/// job and its results with it.
enum : int { Idle, Posted };
int Mailbox;
/// Null asks the keeper to end.
void (*PostedJob)(void *);
void *PostedArgument;

/// Zero while there is no keeper. The kernel sets it before the keeper runs.
int KeeperTid;
char *Stack;

void waitWhile(int &Word, int Value, uint64_t Deadline = 0) {
  timespec Time{static_cast<time_t>(Deadline / Second),
                static_cast<long>(Deadline % Second)};
  systemCall(SYS_futex, &Word, FUTEX_WAIT_BITSET_PRIVATE, Value,
             Deadline ? &Time : nullptr, nullptr, FUTEX_BITSET_MATCH_ANY);
}

void storeAndWake(int &Word, int Value) {
  __atomic_store_n(&Word, Value, __ATOMIC_RELEASE);
  systemCall(SYS_futex, &Word, FUTEX_WAKE_PRIVATE, 1);
}

/// Signals are blocked meanwhile, so no handler can wait for its own thread.
class Turn {
public:
  Turn() {
    int Self = threadId();
    for (int Other = 0; !__atomic_compare_exchange_n(
             &Holder, &Other, Self, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
         Other = 0)
      waitWhile(Holder, Other);
  }
  Turn(const Turn &) = delete;
  Turn &operator=(const Turn &) = delete;
  ~Turn() {
    storeAndWake(Holder, 0);
    flushWriteFailure();
  }

private:
  SignalBlock Blocked;
};

void post(void (*Job)(void *), void *Argument) {
  PostedJob = Job;
  PostedArgument = Argument;
  storeAndWake(Mailbox, Posted);
  while (__atomic_load_n(&Mailbox, __ATOMIC_ACQUIRE) == Posted)
    waitWhile(Mailbox, Posted);
}

/// A copy of one of the program's descriptors would keep a pipe from closing.
void leaveDescriptors() {
  systemCall(SYS_unshare, CLONE_FS);
  if (systemCall(SYS_close_range, 0, ~0U, CLOSE_RANGE_UNSHARE) == 0 ||
      systemCall(SYS_unshare, CLONE_FILES) != 0)
    return;
  rlimit Limit{};
  systemCall(SYS_getrlimit, RLIMIT_NOFILE, &Limit);
  for (uint64_t Fd = 0; Fd != smaller<uint64_t>(Limit.rlim_cur, 1 << 20); ++Fd)
    systemCall(SYS_close, Fd);
}

/// A thread that ends by the exit system call, as the child of clone does, ends
/// the process if it is the last. The keeper must not keep that from happening.
void exitIfAlone() {
  TaskStatus First = ownStatus();
  if (First.State != 'Z' || First.NumThreads != 2)
    return;
  // A seccomp filter can kill one thread alone.
  if (uint32_t Signal = First.WaitStatus & 0x7f) {
    finishProfile(file::Ending::Signal, Signal);
    const uint64_t Zeroes[4] = {};
    systemCall(SYS_rt_sigaction, Signal, Zeroes, nullptr, sizeof(uint64_t));
    systemCall(SYS_rt_sigprocmask, SIG_SETMASK, Zeroes, nullptr,
               sizeof(uint64_t));
    systemCall(SYS_kill, processId(), Signal);
  }
  uint32_t Status = First.WaitStatus >> 8 & 0xff;
  finishProfile(file::Ending::ImmediateExit, Status);
  systemCall(SYS_exit_group, Status);
}

/// Returns false if it was asked to end.
bool serve(Sampler &Clock) {
  auto *Job = PostedJob;
  uint64_t Start = Clock.catchUp();
  if (Job) {
    Job(PostedArgument);
    Clock.skipJob(Start, __atomic_load_n(&Holder, __ATOMIC_RELAXED));
  }
  storeAndWake(Mailbox, Idle);
  return Job;
}

void keep() {
  leaveDescriptors();
  systemCall(SYS_prctl, PR_SET_NAME, "footfall");
  systemCall(SYS_prctl, PR_SET_TIMERSLACK, 1);
  Sampler Clock;
  uint64_t NextChores = readClock() + ChoreInterval;
  for (;;) {
    if (!timeline::keepUp())
      waitWhile(Mailbox, Idle, Clock.nextTick());
    if (__atomic_load_n(&Mailbox, __ATOMIC_ACQUIRE) == Posted && !serve(Clock))
      return;
    uint64_t Now = Clock.catchUp();
    if (Now < Clock.nextTick())
      continue;
    Clock.tick(Now);
    live::growAhead();
    if (Clock.sawFirstThreadEnd() || Now >= NextChores)
      exitIfAlone();
    if (Now >= NextChores) {
      Clock.refreshSomeNames();
      nameSymbols();
      followCredentials();
      NextChores = Now + ChoreInterval;
    }
  }
}

/// Runs keep() on a new thread. The flags are those of a pthread, which tools
/// such as Valgrind insist on. Returns a negative number on failure.
long cloneThread(char *StackTop, char *ThreadPointer) {
  constexpr long Flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND |
                         CLONE_THREAD | CLONE_SYSVSEM | CLONE_SETTLS |
                         CLONE_PARENT_SETTID;
  long Result = SYS_clone;
  register long ChildTid asm("r10") = 0;
  register char *Tls asm("r8") = ThreadPointer;
  register void (*Body)() asm("r9") = keep;
  asm volatile("syscall\n"
               "test %%eax, %%eax\n"
               "jnz 1f\n"
               ".cfi_remember_state\n"
               ".cfi_undefined %%rip\n"
               "xor %%ebp, %%ebp\n"
               "call *%%r9\n"
               "mov %[Exit], %%eax\n"
               "xor %%edi, %%edi\n"
               "syscall\n"
               ".cfi_restore_state\n"
               "1:"
               : "+a"(Result)
               : "D"(Flags), "S"(StackTop), "d"(&KeeperTid), "r"(ChildTid),
                 "r"(Tls), "r"(Body), [Exit] "i"(SYS_exit)
               : "rcx", "r11", "cc", "memory");
  return Result;
}

} // namespace

void start() {
  Turn Mine;
  if (KeeperTid)
    return;
  Stack = Stack ? Stack : mapMemory(StackSize + PageSize);
  if (Stack) {
    // Above the stack is a blank thread control block. zstd reads its canary.
    char *ThreadPointer = Stack + StackSize;
    *reinterpret_cast<char **>(ThreadPointer) = ThreadPointer;
    // The empty job returns when the keeper has let go of the descriptors.
    if (cloneThread(ThreadPointer, ThreadPointer) > 0)
      return post([](void *) {}, nullptr);
  }
  KeeperTid = 0;
  arena::noteLoss(file::NoSampler);
}

void stop() {
  Turn Mine;
  if (!KeeperTid)
    return;
  post(nullptr, nullptr);
  // A debugger can keep an ended thread about, so do not wait for ever.
  for (uint64_t Deadline = readClock() + Second;
       threadExists(KeeperTid) && readClock() < Deadline;)
    systemCall(SYS_sched_yield);
  KeeperTid = 0;
}

void forget() { Holder = Mailbox = KeeperTid = 0; }

bool isCurrentThread() {
  return threadId() == __atomic_load_n(&KeeperTid, __ATOMIC_RELAXED);
}

void runExclusively(void (*Job)(void *), void *Argument) {
  // Relaxed: only this thread can have stored its own id.
  if (isCurrentThread() ||
      (!KeeperTid && threadId() == __atomic_load_n(&Holder, __ATOMIC_RELAXED)))
    return Job(Argument);
  Turn Mine;
  if (KeeperTid)
    post(Job, Argument);
  else
    Job(Argument);
}

} // namespace footfall::rt::keeper

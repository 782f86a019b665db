// Each way of looking is optional. A pidfd needs Linux 5.3, and tells how a
// process that has been waited for ended only from 6.15.

#include "keeper/Subject.h"
#include "arena/Arena.h"
#include "keeper/Control.h"
#include "keeper/Keeper.h"

#include <linux/ioctl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/uio.h>
#include <sys/wait.h>

namespace footfall::rt::subject {
namespace {

constexpr uint64_t LongestDeath = 10 * Second;

int Pid, OwnPid;
/// /proc may belong to another namespace than the keeper's.
uint64_t PidInProc;
long Handle = -1, Memory = -1;

/// It is set with release, after the status.
bool HasRung;
long StatusAtEnd = -1;

bool isOwnProcess() { return keeper::role() != keeper::Role::Keeper; }

bool hasEnded(int Milliseconds = 0) {
  pollfd Wanted{static_cast<int>(Handle), POLLIN, 0};
  return Handle >= 0 ? systemCall(SYS_poll, &Wanted, 1, Milliseconds) > 0
                     : systemCall(SYS_kill, Pid, 0) == -ESRCH;
}

/// As wait gives it, or negative.
long statusOnceWaitedFor() {
  // The first version of struct pidfd_info.
  struct Info {
    uint64_t Mask;
    uint32_t Others[13];
    int32_t ExitCode;
  };
  constexpr uint64_t HasExit = 8;
  Info Found{.Mask = HasExit};
  return systemCall(SYS_ioctl, Handle, _IOWR(0xff, 11, Info), &Found) == 0 &&
                 (Found.Mask & HasExit)
             ? Found.ExitCode
             : -1;
}

/// Negative if it is unknown, or if the process has not ended.
long readStatus() {
  TaskStatus Zombie = status();
  // Asked second, since the number is anybody's once it has been waited for.
  if (long Status = statusOnceWaitedFor(); Status >= 0)
    return Status;
  return Zombie.State == 'Z' && Zombie.ShowsWaitStatus
             ? static_cast<long>(Zombie.WaitStatus)
             : -1;
}

/// The same, once its memory has gone, which is a little before it ends.
long findStatus() {
  for (uint64_t Deadline = readClock() + LongestDeath;
       Handle >= 0 && !hasEnded() && readClock() < Deadline &&
       status().IsExiting;)
    hasEnded(/*Milliseconds=*/1);
  long Status = readStatus();
  return Status < 0 && hasRung() ? StatusAtEnd : Status;
}

long setCapabilities(const __user_cap_data_struct *Sets) {
  __user_cap_header_struct Header{_LINUX_CAPABILITY_VERSION_3, 0};
  return systemCall(SYS_capset, &Header, Sets);
}

uint32_t Groups[1024];
long NumGroups;

} // namespace

void watch(int NewPid, int NewOwnPid, long NewMemory) {
  Pid = NewPid;
  OwnPid = NewOwnPid;
  Handle = systemCall(SYS_pidfd_open, Pid, 0);
  PidInProc = Handle >= 0 ? pidOfHandle(Handle) : Pid;
  Memory =
      NewMemory >= 0
          ? NewMemory
          : Descriptor(procFile(PidInProc, "mem").chars(), O_RDONLY).release();
  Shared.KeeperPid = Pid == OwnPid ? processId() : 0;
}

bool isVisible() {
  return read<uint64_t>(addressOf(arena::base())) == file::Magic;
}

void read(uint64_t Address, void *Copy, uint64_t Size) {
  iovec To{Copy, Size}, From{pointerTo<void>(Address), Size};
  if (Memory >= 0 && !isOwnProcess())
    systemCall(SYS_pread64, Memory, Copy, Size, Address);
  else
    systemCall(SYS_process_vm_readv, isOwnProcess() ? processId() : Pid, &To, 1,
               &From, 1, 0);
}

TaskStatus status() { return processStatus(PidInProc); }

uint64_t findThread(uint32_t Tid) {
  return isOwnProcess() || PidInProc == static_cast<uint64_t>(OwnPid)
             ? Tid
             : findThreadInNamespace(PidInProc, Tid);
}

int threadForKeeper(uint32_t Tid) {
  uint64_t Number = !Tid                                      ? Pid
                    : Pid == OwnPid                           ? Tid
                    : PidInProc == static_cast<uint64_t>(Pid) ? findThread(Tid)
                                                              : 0;
  // The process could name any thread of the machine's.
  long Result = systemCall(SYS_tgkill, Pid, Number, 0);
  return Result == 0 || Result == -EPERM ? static_cast<int>(Number) : 0;
}

void searchMappings(bool (*Visit)(const Mapping &, void *), void *Argument) {
  rt::searchMappings(PidInProc, Visit, Argument);
}

long takeDescriptor(int Number) {
  return systemCall(SYS_pidfd_getfd, Handle, Number, 0);
}

bool is(int Other) { return Other == Pid; }

void ringAtEnd() {
  alignas(16) static char Stack[4 * PageSize];
  HasRung = false;
  StatusAtEnd = -1;
  auto Wait = [] {
    if (!hasEnded(/*Milliseconds=*/-1))
      return;
    // Before Linux 6.15, this is a race with the process's parent.
    StatusAtEnd = readStatus();
    __atomic_store_n(&HasRung, true, __ATOMIC_RELEASE);
    Shared.ring();
  };
  if (Handle >= 0)
    cloneAndCall(CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND |
                     CLONE_THREAD,
                 Stack + sizeof(Stack), Wait);
}

bool hasRung() { return __atomic_load_n(&HasRung, __ATOMIC_ACQUIRE); }

bool hasGone() {
  if (isOwnProcess())
    return false;
  // The file stays with the memory that it was opened on, and ends with it.
  if (char Byte = 0; Memory >= 0)
    return systemCall(SYS_pread64, Memory, &Byte, 1, arena::base()) == 0;
  return hasEnded() || live::isAbandoned();
}

Ending findEnding() {
  Ending Noted{arena::header().Ending, arena::header().EndingDetail};
  if (Noted.How == file::Ending::Exec)
    return Noted;
  // It can begin to end, or be waited for, between any two looks.
  constexpr int MostTries = 5;
  long Status = findStatus();
  for (int Try = 1; Status < 0; ++Try, Status = findStatus()) {
    if (TaskStatus Now = status(); Now.State && !Now.IsExiting && !hasEnded())
      return {file::Ending::Exec, 0};
    if (Try == MostTries)
      return Noted;
    sleepFor(Millisecond);
  }
  if (WIFEXITED(Status))
    return {Noted.How == file::Ending::Exit ? Noted.How
                                            : file::Ending::ImmediateExit,
            static_cast<uint32_t>(WEXITSTATUS(Status))};
  if (WTERMSIG(Status) == SIGKILL)
    return {file::Ending::Unknown, 0};
  return {file::Ending::Signal, static_cast<uint32_t>(WTERMSIG(Status))};
}

WithItsRights::WithItsRights(bool IsNeeded) {
  __user_cap_header_struct Header{_LINUX_CAPABILITY_VERSION_3, 0};
  Credentials Its;
  if (!IsNeeded || isOwnProcess() || !readCredentials(PidInProc, Its) ||
      systemCall(SYS_capget, &Header, Capabilities) != 0)
    return;
  HasChanged = true;
  NumGroups =
      systemCall(SYS_getgroups, sizeof(Groups) / sizeof(*Groups), Groups);
  systemCall(SYS_setgroups, Its.NumGroups, Its.Groups);
  Group = systemCall(SYS_setfsgid, Its.Group);
  User = systemCall(SYS_setfsuid, Its.User);
  // Those of another user could be from a namespace of that user's own.
  uint64_t Allowed = Its.User == User ? Its.Capabilities : 0;
  __user_cap_data_struct Fewer[2] = {Capabilities[0], Capabilities[1]};
  Fewer[0].effective &= static_cast<uint32_t>(Allowed);
  Fewer[1].effective &= static_cast<uint32_t>(Allowed >> 32);
  setCapabilities(Fewer);
}

WithItsRights::~WithItsRights() {
  if (!HasChanged)
    return;
  setCapabilities(Capabilities);
  systemCall(SYS_setfsuid, User);
  systemCall(SYS_setfsgid, Group);
  systemCall(SYS_setgroups, larger(NumGroups, 0L), Groups);
  setCapabilities(Capabilities);
}

} // namespace footfall::rt::subject

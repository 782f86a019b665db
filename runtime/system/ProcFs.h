// What the runtime reads from /proc. All of it is optional: without /proc, the
// answers are empty.

#ifndef FOOTFALL_RUNTIME_SYSTEM_PROCFS_H
#define FOOTFALL_RUNTIME_SYSTEM_PROCFS_H

#include "system/Strings.h"

namespace footfall::rt {

/// A thread's number serves as well as a process's.
String<64> procFile(uint64_t Pid, Slice Name);

/// Closes a new descriptor that the profile's files may need, and gives
/// -EMFILE.
long keepIfSpare(long File);

/// The unit of the times in a stat file, which is fixed on x86-64.
constexpr uint64_t ClockTickNs = 10 * Millisecond;

/// From a stat file; see proc(5).
struct TaskStatus {
  /// 'R' running or ready to, 'Z' ended, and so on; zero if unknown.
  char State = '\0';
  bool IsExiting = false;
  /// The kernel shows a zero to those who may not see it.
  bool ShowsWaitStatus = false;
  uint64_t Parent = 0;
  uint64_t NumPageFaults = 0;
  /// In whole ticks.
  uint64_t RanNs = 0;
  uint64_t StartTicks = 0;
  uint64_t WaitStatus = 0;
};

TaskStatus ownStatus();
TaskStatus processStatus(uint64_t Pid);

/// From a schedstat file. The times lag by up to a tick of the kernel's while
/// the thread is on a core. A kernel that has no such file, as gVisor's has
/// not, gives no turns, and only the stat file's time.
struct Schedule {
  uint64_t RanNs = 0, ReadyNs = 0, NumTurns = 0;
};

/// From a sched file, which a kernel need not have.
struct Switches {
  /// How often the thread has left a core.
  uint64_t Count = 0;
  /// When it last came, went or was charged, by a clock of that core's. Zero if
  /// there is no such file.
  uint64_t LastNs = 0;
};
Switches ownSwitches();

/// The files that say what a thread is doing. They stay open, if there are
/// descriptors to spare, and then never speak of a later thread of that number.
class ThreadFiles {
public:
  void open(uint64_t NewTid);
  void close();

  uint64_t tid() const { return Tid; }
  /// As in TaskStatus.
  char state() const;
  Schedule schedule() const;
  /// It takes several times as long as the others.
  Switches switches() const;

private:
  Slice read(long Fd, Slice Name, char *Buffer, uint64_t Capacity) const;

  uint64_t Tid = 0;
  long Stat = -1, Schedstat = -1;
};

/// From a syscall file, which takes the right to trace the thread.
struct BlockedCall {
  enum : uint8_t { Hidden, Running, OutsideCalls, InCall } State = Hidden;
  uint64_t Number = 0, Arguments[6] = {};
  /// Of its next instruction.
  uint64_t Address = 0, StackPointer = 0;
};
BlockedCall readSystemCall(uint64_t Tid);

/// Like readSmallFile. The name ends in a newline.
uint64_t readThreadName(uint64_t Tid, char *Buffer, uint64_t Capacity);

/// The number here of the process that a pidfd stands for, or zero.
uint64_t pidOfHandle(long Handle);

/// The number here of the thread that knows itself as \p Tid, or zero.
uint64_t findThreadInNamespace(uint64_t Pid, uint64_t Tid);

/// Whether this process's next child will be in another namespace.
bool isAboutToEnterPidNamespace();

/// What decides a process's rights to files.
struct Credentials {
  static constexpr uint32_t MostGroups = 64;
  uint32_t User = 0, Group = 0, NumGroups = 0, Groups[MostGroups] = {};
  uint64_t Capabilities = 0;
};
bool readCredentials(uint64_t Pid, Credentials &Out);

/// A line of a maps file.
struct Mapping {
  Range Place;
  /// As "r-xp".
  Slice Rights;
  uint64_t Offset, Inode;
  /// A path, one of the kernel's names in brackets, or nothing.
  Slice Name;
};

/// Visits each mapping of this process, apart from the kernel's own. False if
/// they cannot be read.
bool forEachMapping(void (*Visit)(Range Place, bool IsAccessible,
                                  void *Argument),
                    void *Argument);

/// For the keeper. It stops when \p Visit returns true.
void searchMappings(uint64_t Pid, bool (*Visit)(const Mapping &, void *),
                    void *Argument);

} // namespace footfall::rt

#endif

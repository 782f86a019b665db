// Parsers for the few files in /proc that the runtime reads.

#include "ProcFs.h"

namespace footfall::rt {
namespace {

TaskStatus readStatus(const char *File) {
  char Buffer[1024];
  // The second field is the name, in brackets, and may hold anything.
  Slice Rest =
      Slice(Buffer, readSmallFile(File, Buffer, sizeof(Buffer))).afterLast(')');
  TaskStatus Status;
  Slice Word;
  for (int Field = 3; !(Word = Rest.takeWord()).empty(); ++Field) {
    if (Field == 3)
      Status.State = Word[0];
    else if (Field == 4)
      Word.takeNumber(Status.Parent);
    else if (Field == 20)
      Word.takeNumber(Status.NumThreads);
    else if (Field == 22)
      Word.takeNumber(Status.StartTicks);
    else if (Field == 24)
      Word.takeNumber(Status.ResidentPages);
    else if (Field == 52)
      Word.takeNumber(Status.WaitStatus);
  }
  return Status;
}

String<64> threadFile(uint64_t Tid, Slice Name) {
  return String<64>() << "/proc/self/task/" << Tid << '/' << Name;
}

/// Real, effective and saved.
struct Ids {
  uint32_t Values[3] = {};

  bool read(Slice Status, Slice Label) {
    Slice Rest = Status.drop(Status.find(Label) + Label.size());
    for (uint32_t &Value : Values) {
      uint64_t Number = 0;
      if (!Rest.takeWord().takeNumber(Number))
        return false;
      Value = static_cast<uint32_t>(Number);
    }
    return true;
  }

  bool areOwn(long Query) const {
    uint32_t Own[3] = {};
    systemCall(Query, &Own[0], &Own[1], &Own[2]);
    return Own[0] == Values[0] && Own[1] == Values[1] && Own[2] == Values[2];
  }

  void adopt(long Change) const {
    systemCall(Change, Values[0], Values[1], Values[2]);
  }
};

} // namespace

TaskStatus ownStatus() { return readStatus("/proc/self/stat"); }

TaskStatus processStatus(uint64_t Pid) {
  return readStatus((String<64>() << "/proc/" << Pid << "/stat").chars());
}

TaskStatus threadStatus(uint64_t Tid) {
  return readStatus(threadFile(Tid, "stat").chars());
}

bool readSystemCall(uint64_t Tid, uint64_t &Number) {
  char Buffer[32];
  return Slice(Buffer, readSmallFile(threadFile(Tid, "syscall").chars(), Buffer,
                                     sizeof(Buffer)))
      .takeNumber(Number);
}

uint64_t readThreadName(uint64_t Tid, char *Buffer, uint64_t Capacity) {
  return readSmallFile(threadFile(Tid, "comm").chars(), Buffer, Capacity);
}

void followCredentials() {
  char Buffer[512];
  Slice Status(Buffer,
               readSmallFile("/proc/self/status", Buffer, sizeof(Buffer)));
  Ids User, Group;
  if (!User.read(Status, "\nUid:") || !Group.read(Status, "\nGid:") ||
      (User.areOwn(SYS_getresuid) && Group.areOwn(SYS_getresgid)))
    return;
  systemCall(SYS_setgroups, 0, nullptr);
  Group.adopt(SYS_setresgid);
  User.adopt(SYS_setresuid);
}

} // namespace footfall::rt

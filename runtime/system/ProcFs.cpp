// Parsers for the few files in /proc that the runtime reads.

#include "system/ProcFs.h"

#include <dirent.h>

namespace footfall::rt {
namespace {

/// For a status file, or a maps file. Only the keeper uses it.
char StatusText[4 * PageSize];

/// The second field is the name, in brackets, and may hold anything.
Slice afterName(Slice Stat) { return Stat.afterLast(')'); }

TaskStatus parseStatus(Slice Stat) {
  constexpr uint64_t ExitingFlag = 4;
  Slice Rest = afterName(Stat);
  TaskStatus Status;
  Slice Word;
  for (int Field = 3; !(Word = Rest.takeWord()).empty(); ++Field) {
    uint64_t Number = 0;
    if (Field == 3)
      Status.State = Word[0];
    Word.takeNumber(Number);
    if (Field == 4)
      Status.Parent = Number;
    else if (Field == 9)
      Status.IsExiting = Number & ExitingFlag;
    else if (Field == 10 || Field == 12)
      Status.NumPageFaults += Number;
    else if (Field == 14 || Field == 15)
      Status.RanNs += Number * ClockTickNs;
    else if (Field == 22)
      Status.StartTicks = Number;
    else if (Field == 52)
      Status.WaitStatus = Number;
    // Field 35, the wait channel, is hidden by the same rule.
    Status.ShowsWaitStatus |= (Field == 35 || Field == 52) && Number;
  }
  return Status;
}

TaskStatus readStatus(const char *File) {
  char Buffer[1024];
  return parseStatus({Buffer, readSmallFile(File, Buffer, sizeof(Buffer))});
}

String<64> threadFile(uint64_t Tid, Slice Name) {
  return procFile(Tid, "task/") << Tid << '/' << Name;
}

Slice readFields(const String<64> &File) {
  return {StatusText,
          readSmallFile(File.chars(), StatusText, sizeof(StatusText))};
}

Slice valueOf(Slice Fields, Slice Label) {
  Slice Rest = Fields.drop(Fields.find(Label) + Label.size());
  return Rest.take(Rest.find("\n"));
}

uint64_t lastNumberIn(Slice Words) {
  uint64_t Number = 0;
  for (Slice Word; !(Word = Words.takeWord()).empty();)
    Word.takeNumber(Number);
  return Number;
}

Switches readSwitches(const String<64> &File) {
  Slice Fields = readFields(File);
  // Milliseconds, with six decimals.
  Slice Time = valueOf(Fields, "\nse.exec_start");
  return {lastNumberIn(valueOf(Fields, "\nnr_switches")),
          lastNumberIn(Time) * Millisecond + lastNumberIn(Time.afterLast('.'))};
}

Mapping parseMapping(Slice Rest) {
  Mapping M{};
  M.Place.Begin = Rest.takeWord("-").asHexadecimal();
  M.Place.End = Rest.takeWord("- ").asHexadecimal();
  M.Rights = Rest.takeWord();
  M.Offset = Rest.takeWord().asHexadecimal();
  Rest.takeWord();
  Rest.takeWord().takeNumber(M.Inode);
  while (Rest.startsWith(" "))
    Rest = Rest.drop(1);
  M.Name = Rest;
  return M;
}

template <typename Text, uint64_t Capacity, typename Visitor>
bool readMappings(const char *File, Text &Line, char (&Buffer)[Capacity],
                  Visitor IsLast) {
  Descriptor Maps(File, O_RDONLY);
  for (long Size;
       (Size = systemCall(SYS_read, Maps.get(), Buffer, Capacity)) > 0;)
    for (char C : Slice(Buffer, Size))
      if (C != '\n')
        Line << C;
      else if (IsLast(parseMapping(Line.slice())))
        return true;
      else
        Line.clear();
  return static_cast<bool>(Maps);
}

/// The first whose status file \p Matches, or zero.
template <typename Predicate>
uint64_t findThread(uint64_t Pid, Predicate Matches) {
  Descriptor Tasks(procFile(Pid, "task").chars(), O_RDONLY | O_DIRECTORY);
  alignas(dirent64) char Buffer[1024];
  for (long Size; (Size = systemCall(SYS_getdents64, Tasks.get(), Buffer,
                                     sizeof(Buffer))) > 0;)
    for (long At = 0; At < Size;) {
      const auto *Entry = reinterpret_cast<dirent64 *>(Buffer + At);
      At += Entry->d_reclen;
      if (uint64_t Tid = 0; Slice(Entry->d_name).takeNumber(Tid) &&
                            Matches(readFields(procFile(Tid, "status"))))
        return Tid;
    }
  return 0;
}

} // namespace

long keepIfSpare(long File) {
  constexpr uint64_t Reserve = 32;
  if (File < 0 || File + Reserve < limitOn(RLIMIT_NOFILE, /*IfUnknown=*/0))
    return File;
  systemCall(SYS_close, File);
  return -EMFILE;
}

static long openIfSpare(const String<64> &File) {
  return larger(keepIfSpare(Descriptor(File.chars(), O_RDONLY).release()), -1L);
}

String<64> procFile(uint64_t Pid, Slice Name) {
  return String<64>() << "/proc/" << Pid << '/' << Name;
}

TaskStatus ownStatus() { return readStatus("/proc/self/stat"); }

TaskStatus processStatus(uint64_t Pid) {
  return readStatus(procFile(Pid, "stat").chars());
}

void ThreadFiles::open(uint64_t NewTid) {
  close();
  Tid = NewTid;
  Schedstat = openIfSpare(threadFile(Tid, "schedstat"));
  Stat = openIfSpare(threadFile(Tid, "stat"));
}

void ThreadFiles::close() {
  Descriptor First(Stat), Second(Schedstat);
  *this = {};
}

Switches ownSwitches() {
  return readSwitches(String<64>() << "/proc/thread-self/sched");
}

Switches ThreadFiles::switches() const {
  return readSwitches(threadFile(Tid, "sched"));
}

Slice ThreadFiles::read(long Fd, Slice Name, char *Buffer,
                        uint64_t Capacity) const {
  return {Buffer,
          Fd >= 0
              ? larger(systemCall(SYS_pread64, Fd, Buffer, Capacity, 0), 0L)
              : readSmallFile(threadFile(Tid, Name).chars(), Buffer, Capacity)};
}

char ThreadFiles::state() const {
  char Buffer[64];
  Slice Word = afterName(read(Stat, "stat", Buffer, sizeof(Buffer))).takeWord();
  return Word.empty() ? '\0' : Word[0];
}

Schedule ThreadFiles::schedule() const {
  char Buffer[64];
  Slice Rest = read(Schedstat, "schedstat", Buffer, sizeof(Buffer));
  Schedule Found;
  Rest.takeWord().takeNumber(Found.RanNs);
  Rest.takeWord().takeNumber(Found.ReadyNs);
  Rest.takeWord().takeNumber(Found.NumTurns);
  if (Found.NumTurns)
    return Found;
  char Line[512];
  return {parseStatus(read(Stat, "stat", Line, sizeof(Line))).RanNs};
}

BlockedCall readSystemCall(uint64_t Tid) {
  char Buffer[192];
  Slice Rest(Buffer, readSmallFile(threadFile(Tid, "syscall").chars(), Buffer,
                                   sizeof(Buffer)));
  if (Rest.empty())
    return {};
  BlockedCall Found{BlockedCall::InCall};
  if (!Rest.takeNumber(Found.Number)) {
    if (!Rest.takeWord().startsWith("-"))
      return {BlockedCall::Running};
    Found.State = BlockedCall::OutsideCalls;
  }
  auto Next = [&] { return Rest.takeWord().drop(2).asHexadecimal(); };
  for (uint64_t &Argument : Found.Arguments)
    Argument = Found.State == BlockedCall::InCall ? Next() : 0;
  Found.StackPointer = Next();
  Found.Address = Next();
  return Found;
}

uint64_t readThreadName(uint64_t Tid, char *Buffer, uint64_t Capacity) {
  return readSmallFile(threadFile(Tid, "comm").chars(), Buffer, Capacity);
}

uint64_t pidOfHandle(long Handle) {
  return lastNumberIn(valueOf(
      readFields(String<64>() << "/proc/self/fdinfo/" << uint64_t(Handle)),
      "\nPid:"));
}

uint64_t findThreadInNamespace(uint64_t Pid, uint64_t Tid) {
  return findThread(Pid, [Tid](Slice Fields) {
    return lastNumberIn(valueOf(Fields, "\nNSpid:")) == Tid;
  });
}

bool isAboutToEnterPidNamespace() {
  FileId Own = fileAt("/proc/thread-self/ns/pid");
  constexpr const char *Next = "/proc/thread-self/ns/pid_for_children";
  // The link leads nowhere until that namespace has a process.
  return fileAt(Next, AT_SYMLINK_NOFOLLOW) && fileAt(Next) != Own;
}

bool readCredentials(uint64_t Pid, Credentials &Out) {
  // A first thread that has ended keeps those that it had.
  Slice Fields;
  if (!findThread(Pid, [&](Slice Found) {
        Fields = Found;
        return !Found.empty() && valueOf(Found, "\nState:").takeWord() != "Z";
      }))
    return false;
  Out.User = lastNumberIn(valueOf(Fields, "\nUid:"));
  Out.Group = lastNumberIn(valueOf(Fields, "\nGid:"));
  Out.Capabilities = valueOf(Fields, "\nCapEff:").takeWord().asHexadecimal();
  Slice Groups = valueOf(Fields, "\nGroups:");
  for (uint64_t Number = 0; Out.NumGroups != Credentials::MostGroups &&
                            Groups.takeWord().takeNumber(Number);)
    Out.Groups[Out.NumGroups++] = Number;
  return true;
}

bool forEachMapping(void (*Visit)(Range, bool, void *), void *Argument) {
  String<128> Line;
  char Buffer[512];
  return readMappings("/proc/self/maps", Line, Buffer, [&](const Mapping &M) {
    if (!M.Name.startsWith("[v"))
      Visit(M.Place, !M.Rights.startsWith("---"), Argument);
    return false;
  });
}

void searchMappings(uint64_t Pid, bool (*Visit)(const Mapping &, void *),
                    void *Argument) {
  static String<2 * PATH_MAX> Line;
  readMappings(procFile(Pid, "maps").chars(), Line.clear(), StatusText,
               [&](const Mapping &M) { return Visit(M, Argument); });
}

} // namespace footfall::rt

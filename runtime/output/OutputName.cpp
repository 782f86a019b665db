// Expands the output pattern. A pattern without %n gets the number before its
// extension once that is not zero, so there is always another name to try.

#include "output/OutputName.h"
#include "arena/Arena.h"
#include "process/Options.h"

#include <limits.h>
#include <stdio.h>

namespace footfall::rt {
namespace {

constexpr Slice DefaultName = "%v.%p.%n.footfall";
constexpr uint32_t MostAttempts = 1000000;

Path StartDirectory;
FileId StartRoot;

struct {
  Path Program;
  String<HOST_NAME_MAX + 1> Host;
  uint64_t Pid, StartNs;
  uint32_t RankPlusOne;
} Facts{};

/// Too large for a small stack, and only one NewFile exists at a time.
Path HiddenName;

void appendTwoDigits(Path &Out, uint64_t Value) {
  Out << Value / 10 % 10 << Value % 10;
}

/// As YYYYMMDD.
void appendDate(Path &Out, uint64_t Day) {
  uint64_t Year = 1970, Month = 1;
  for (;;) {
    bool IsLeap = Year % 4 == 0 && (Year % 100 != 0 || Year % 400 == 0);
    uint64_t Length = Month == 2 ? 28 + IsLeap : 30 + (Month + Month / 8) % 2;
    if (Day < Length)
      break;
    Day -= Length;
    Year += Month / 12;
    Month = Month % 12 + 1;
  }
  Out << Year;
  appendTwoDigits(Out, Month);
  appendTwoDigits(Out, Day + 1);
}

/// Returns false if there is no such field.
bool appendField(Path &Out, char Field, uint32_t Number) {
  uint64_t Seconds = Facts.StartNs / Second;
  switch (Field) {
  case 'v':
    Out << Facts.Program.slice().afterLast('/');
    return true;
  case 'V':
    for (char C : Facts.Program.slice())
      Out << (C == '/' ? '_' : C);
    return true;
  case 'p':
    Out << Facts.Pid;
    return true;
  case 'n':
    Out << uint64_t{Number};
    return true;
  case 'h':
    Out << Facts.Host.slice();
    return true;
  case 'r':
    Out << uint64_t{Facts.RankPlusOne ? Facts.RankPlusOne - 1 : 0};
    return true;
  case 'd':
    appendDate(Out, Seconds / 86400);
    return true;
  case 't':
    appendTwoDigits(Out, Seconds / 3600 % 24);
    appendTwoDigits(Out, Seconds / 60 % 60);
    appendTwoDigits(Out, Seconds % 60);
    return true;
  case '%':
    Out << '%';
    return true;
  default:
    return false;
  }
}

/// Returns whether it used the number.
bool appendPattern(Path &Out, Slice Pattern, uint32_t Number) {
  bool Numbered = false;
  for (uint64_t I = 0; I != Pattern.size(); ++I) {
    if (Pattern[I] == '%' && I + 1 != Pattern.size() &&
        appendField(Out, Pattern[I + 1], Number))
      Numbered |= Pattern[++I] == 'n';
    else
      Out << Pattern[I];
  }
  return Numbered;
}

void makeParents(Path &File) {
  char *Chars = const_cast<char *>(File.chars());
  for (uint64_t I = 1; I != File.size(); ++I)
    if (Chars[I] == '/') {
      Chars[I] = '\0';
      systemCall(SYS_mkdir, Chars, 0777);
      Chars[I] = '/';
    }
}

String<32> nameOfDescriptor(long Fd) {
  return String<32>() << "/proc/self/fd/" << static_cast<uint64_t>(Fd);
}

long createHidden() {
  return Descriptor(HiddenName.chars(), O_RDWR | O_CREAT | O_EXCL).release();
}

long create(Slice Pattern, uint32_t Number, bool &HasName) {
  // After chroot, only a path that the program has just given means anything.
  bool IsItsChoice = Pattern.begin() != options().Output.chars();
  if (!isInStartRoot() && !(IsItsChoice && Pattern.startsWith("/")))
    return -EACCES;
  expandPattern(Pattern, Number, HiddenName);
  if (HiddenName.overflowed())
    return -ENAMETOOLONG;
  HiddenName.truncate(HiddenName.size() -
                      HiddenName.slice().afterLast('/').size());
  if (!fileAt(HiddenName.chars()))
    makeParents(HiddenName);
  Descriptor Nameless(HiddenName.chars(), O_RDWR | O_TMPFILE);
  // Hosts share directories, and containers also share a name and a process id.
  HiddenName << ".footfall-" << Facts.Host.slice().afterLast('/') << '-'
             << uint64_t(processId()) << '-' << readClock(CLOCK_REALTIME);
  if (Nameless && fileAt(nameOfDescriptor(Nameless.get()).chars()))
    return Nameless.release();
  long Fd = createHidden();
  HasName = Fd >= 0;
  return Fd;
}

bool areSameFile(const Path &A, const Path &B) {
  FileId First = fileAt(A.chars(), AT_SYMLINK_NOFOLLOW);
  return First && First == fileAt(B.chars(), AT_SYMLINK_NOFOLLOW);
}

/// For a file system with no links. A reader may meet the empty file.
long claimThenReplace(const Path &From, const Path &To) {
  if (Descriptor Claim(To.chars(), O_WRONLY | O_CREAT | O_EXCL); !Claim)
    return Claim.get();
  long Result = systemCall(SYS_rename, From.chars(), To.chars());
  if (Result)
    systemCall(SYS_unlink, To.chars());
  return Result;
}

long moveWithoutReplacing(const Path &From, const Path &To) {
  long Result = systemCall(SYS_renameat2, AT_FDCWD, From.chars(), AT_FDCWD,
                           To.chars(), RENAME_NOREPLACE);
  if (Result != -EINVAL && Result != -ENOSYS && Result != -EOPNOTSUPP)
    return Result;
  // NFS has no such rename, but its link is just as exclusive.
  Result = systemCall(SYS_link, From.chars(), To.chars());
  if (Result == -EPERM || Result == -ENOSYS || Result == -EOPNOTSUPP)
    return claimThenReplace(From, To);
  // When the server's reply is lost, the repeated request fails; see link(2).
  if (Result && !areSameFile(From, To))
    return Result;
  systemCall(SYS_unlink, From.chars());
  return 0;
}

/// Take() gives a file the name in \p To, unless that is in use.
template <typename Action>
long takeFreeName(Slice Pattern, uint32_t &Number, Path &To, Action Take) {
  long Result = -EEXIST;
  for (uint32_t Attempt = 0; Result == -EEXIST && Attempt != MostAttempts;
       ++Attempt) {
    expandPattern(Pattern, Number + Attempt, To);
    Result = Take();
    // The number may be part of a directory's name.
    if (Result == -ENOENT) {
      makeParents(To);
      Result = Take();
    }
    if (Result == 0)
      Number += Attempt;
  }
  return Result;
}

} // namespace

void rememberNameFacts(bool IsChild) {
  const image::Header &Header = arena::header();
  Facts.Pid = Header.Lineage[0].Pid;
  Facts.StartNs = Header.StartNs;
  if (IsChild)
    return;
  Facts.Program << arena::text(Header.Program);
  Facts.Host << arena::text(Header.Host);
  Facts.RankPlusOne = Header.RankPlusOne;
}

bool isInStartRoot() { return fileAt("/") == StartRoot; }

void rememberStartDirectory() {
  StartRoot = fileAt("/");
  static char Buffer[PATH_MAX];
  StartDirectory << (systemCall(SYS_getcwd, Buffer, sizeof(Buffer)) > 0 ? Buffer
                                                                        : ".");
  if (!StartDirectory.slice().endsWith("/"))
    StartDirectory << '/';
}

void expandPattern(Slice Pattern, uint32_t Number, Path &Out) {
  Out.clear() << (Pattern.startsWith("/") ? "" : StartDirectory.slice());
  if (Pattern.empty() || Pattern.endsWith("/")) {
    appendPattern(Out, Pattern, Number);
    appendPattern(Out, DefaultName, Number);
    return;
  }
  Slice Extension = Pattern.endsWith(".footfall") ? ".footfall" : "";
  if (!appendPattern(Out, Pattern.take(Pattern.size() - Extension.size()),
                     Number) &&
      Number)
    Out << '.' << uint64_t{Number};
  Out << Extension;
}

NewFile::NewFile(Slice Pattern, uint32_t Number)
    : File(create(Pattern, Number, HasName)) {}

NewFile::~NewFile() {
  if (HasName)
    systemCall(SYS_unlink, HiddenName.chars());
}

long NewFile::finishWriting() {
  return HasName ? systemCall(SYS_close, File.release()) : 0;
}

long NewFile::link(const Path &To) const {
  return systemCall(SYS_linkat, AT_FDCWD, nameOfDescriptor(File.get()).chars(),
                    AT_FDCWD, To.chars(), AT_SYMLINK_FOLLOW);
}

long NewFile::giveHiddenName() {
  if (HasName || (HasName = link(HiddenName) == 0))
    return 0;
  // A security module may forbid links.
  Descriptor Copy(createHidden());
  HasName = static_cast<bool>(Copy);
  long Result = Copy.get();
  for (off_t At = 0;
       Copy && (Result = systemCall(SYS_sendfile, Copy.get(), File.get(), &At,
                                    INT32_MAX)) > 0;)
    continue;
  if (Result == 0)
    File.reset(Copy.release());
  return Result;
}

long NewFile::giveFreeName(Slice Pattern, uint32_t &Number, Path &To) {
  if (!HasName &&
      takeFreeName(Pattern, Number, To, [&] { return link(To); }) == 0)
    return 0;
  long Result = giveHiddenName();
  return Result ? Result : moveToFreeName(HiddenName, Pattern, Number, To);
}

long NewFile::replace(const Path &Old) {
  if (long Result = giveHiddenName())
    return Result;
  // A plain rename over a file makes ext4 write the new one out at once. After
  // an exchange, the old file goes with the hidden name.
  if (systemCall(SYS_renameat2, AT_FDCWD, HiddenName.chars(), AT_FDCWD,
                 Old.chars(), RENAME_EXCHANGE) == 0)
    return 0;
  return systemCall(SYS_rename, HiddenName.chars(), Old.chars());
}

long moveToFreeName(const Path &From, Slice Pattern, uint32_t &Number,
                    Path &To) {
  return takeFreeName(Pattern, Number, To,
                      [&] { return moveWithoutReplacing(From, To); });
}

} // namespace footfall::rt

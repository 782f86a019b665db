// Expands the output pattern. A pattern without %n gets the number before its
// extension once that is not zero, so there is always another name to try.

#include "OutputName.h"
#include "Arena.h"

#include <stdio.h>
#include <sys/stat.h>

namespace footfall::rt {
namespace {

constexpr Slice DefaultName = "%v.%p.%n.footfall";
constexpr uint32_t MostAttempts = 1000000;

Path StartDirectory;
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
  const image::Header &Facts = arena::header();
  uint64_t Seconds = Facts.StartNs / Second;
  switch (Field) {
  case 'v':
    Out << arena::text(Facts.Program).afterLast('/');
    return true;
  case 'V':
    for (char C : arena::text(Facts.Program))
      Out << (C == '/' ? '_' : C);
    return true;
  case 'p':
    Out << Facts.Lineage[0].Pid;
    return true;
  case 'n':
    Out << uint64_t{Number};
    return true;
  case 'h':
    Out << arena::text(Facts.Host);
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

long createHidden(Slice Pattern, uint32_t Number) {
  expandPattern(Pattern, Number, HiddenName);
  if (HiddenName.overflowed())
    return -ENAMETOOLONG;
  // Hosts share directories, and containers also share a name and a process id.
  HiddenName.truncate(HiddenName.size() -
                      HiddenName.slice().afterLast('/').size())
      << ".footfall-" << arena::text(arena::header().Host).afterLast('/') << '-'
      << uint64_t(processId()) << '-' << readClock(CLOCK_REALTIME);
  auto Create = [] {
    return Descriptor(HiddenName.chars(), O_RDWR | O_CREAT | O_EXCL).release();
  };
  long Fd = Create();
  if (Fd != -ENOENT)
    return Fd;
  makeParents(HiddenName);
  return Create();
}

bool areSameFile(const Path &A, const Path &B) {
  struct stat First{}, Second{};
  return systemCall(SYS_lstat, A.chars(), &First) == 0 &&
         systemCall(SYS_lstat, B.chars(), &Second) == 0 &&
         First.st_dev == Second.st_dev && First.st_ino == Second.st_ino;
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

} // namespace

void rememberStartDirectory() {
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
    : File(createHidden(Pattern, Number)) {
  if (!File)
    HiddenName.clear();
}

NewFile::~NewFile() { systemCall(SYS_unlink, HiddenName.chars()); }

const Path &NewFile::name() const { return HiddenName; }

long moveToFreeName(const Path &From, Slice Pattern, uint32_t &Number,
                    Path &To) {
  long Result = -EEXIST;
  for (uint32_t Attempt = 0; Result == -EEXIST && Attempt != MostAttempts;
       ++Attempt) {
    expandPattern(Pattern, Number + Attempt, To);
    Result = moveWithoutReplacing(From, To);
    // The number may be part of a directory's name.
    if (Result == -ENOENT) {
      makeParents(To);
      Result = moveWithoutReplacing(From, To);
    }
    if (Result == 0)
      Number += Attempt;
  }
  return Result;
}

} // namespace footfall::rt

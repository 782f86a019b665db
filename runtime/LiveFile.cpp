// Disk blocks are reserved before they are mapped, because a store to a page
// that the disk has no room for raises SIGBUS. When the file cannot grow, the
// arena carries on in ordinary memory and the header says so.

#include "LiveFile.h"
#include "Arena.h"
#include "Keeper.h"
#include "Options.h"
#include "OutputName.h"
#include "Warning.h"

#include <sys/stat.h>

namespace footfall::rt::live {
namespace {

constexpr Slice NoSafetyNet = "the profile needs a normal exit to be whole";

/// Whether the arena still grows by growing the file.
bool Attached;
bool CanGrowAhead;
Path Name, OtherName;
struct stat Identity;

/// A descriptor in the table of one keeper thread. The program gets none.
long KeptFd;
int KeptBy;

bool isOurs(const struct stat &File) {
  return File.st_dev == Identity.st_dev && File.st_ino == Identity.st_ino;
}

void keepIfPossible(Descriptor &File) {
  if (keeper::isCurrentThread()) {
    KeptFd = File.release();
    KeptBy = threadId();
  }
}

long reserveBlocks(long Fd, uint64_t From, uint64_t To) {
  long Result = systemCall(SYS_fallocate, Fd, 0, From, To - From);
  SignalBlock::discardSignalFor(Result);
  if (Result != -EOPNOTSUPP)
    return Result;
  static char Zeroes[16 * PageSize];
  for (Result = 0; From < To && Result == 0; From += sizeof(Zeroes))
    Result = writeAt(Fd, Zeroes, smaller(sizeof(Zeroes), To - From), From);
  return Result;
}

long mapRange(long Fd, uint64_t From, uint64_t To) {
  long Result =
      systemCall(SYS_mmap, arena::base() + From, To - From,
                 PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, Fd, From);
  return smaller(Result, 0L);
}

long extendThrough(long Fd, uint64_t Size) {
  uint64_t Old = arena::committed();
  long Result = reserveBlocks(Fd, Old, Size);
  Result = Result ? Result : mapRange(Fd, Old, Size);
  if (Result == 0) {
    arena::header().Size = static_cast<uint32_t>(Size);
    arena::noteCommitted(Size);
  }
  return Result;
}

long extend(uint64_t Size) {
  if (KeptBy == threadId())
    return extendThrough(KeptFd, Size);
  Descriptor File(Name.chars(), O_RDWR);
  struct stat Found{};
  if (!File)
    return File.get();
  if (systemCall(SYS_fstat, File.get(), &Found) != 0 || !isOurs(Found))
    return -ESTALE;
  long Result = extendThrough(File.get(), Size);
  keepIfPossible(File);
  return Result;
}

/// The lock tells readers that the process still runs. It lasts for as long as
/// the mapping does.
void markInUse(long Fd) {
  flock Lock{.l_type = F_WRLCK,
             .l_whence = SEEK_SET,
             .l_start = file::InUseLockOffset,
             .l_len = 1};
  systemCall(SYS_fcntl, Fd, F_OFD_SETLK, &Lock);
}

long tryCreate() {
  image::Header &Header = arena::header();
  Slice Pattern = options().Output.slice();
  NewFile New(Pattern, Header.SaveNumber);
  long Fd = New.descriptor().get();
  if (Fd < 0)
    return Fd;
  // The name comes only once the contents are there.
  uint64_t Size = arena::committed();
  Header.Size = static_cast<uint32_t>(Size);
  markInUse(Fd);
  systemCall(SYS_fstat, Fd, &Identity);
  long Result = reserveBlocks(Fd, 0, Size);
  Result = Result ? Result : writeAt(Fd, arena::base(), arena::used(), 0);
  Result = Result ? Result : mapRange(Fd, 0, Size);
  if (Result)
    return Result;
  Result = moveToFreeName(New.name(), Pattern, Header.SaveNumber, Name);
  // Named or not, the file is now the arena's memory.
  Attached = true;
  CanGrowAhead = true;
  keepIfPossible(New.descriptor());
  return Result;
}

} // namespace

void create() {
  long Result = tryCreate();
  if (Result == 0)
    return;
  expandPattern(options().Output.slice(), arena::header().SaveNumber, Name);
  noteWriteFailure(Name.slice(), Result,
                   "will try again when the program exits");
  Name.clear();
}

bool grow(uint64_t Needed) {
  keeper::run([Needed] {
    if (Needed <= arena::committed())
      return;
    uint64_t Size = arena::nextSize(Needed);
    if (!arena::mapUpTo(Size))
      return;
    if (long Result = Attached ? extend(Size) : 0) {
      noteWriteFailure(Name.slice(), Result, NoSafetyNet);
      arena::noteLoss(file::FileStopped);
      Attached = false;
    }
    arena::noteCommitted(Size);
  });
  return Needed <= arena::committed();
}

void growAhead() {
  uint64_t Used = arena::used(), Size = arena::nextSize(Used);
  if (Attached && CanGrowAhead && arena::committed() < (Used + Size) / 2)
    CanGrowAhead = arena::mapUpTo(Size) && extend(Size) == 0;
}

const Path *currentName() {
  struct stat Found{};
  return systemCall(SYS_lstat, Name.chars(), &Found) == 0 && isOurs(Found)
             ? &Name
             : nullptr;
}

void advanceNumber() {
  uint32_t &Number = ++arena::header().SaveNumber;
  if (currentName() &&
      moveToFreeName(Name, options().Output.slice(), Number, OtherName) == 0)
    Name.clear() << OtherName.slice();
}

void forget() {
  Attached = false;
  KeptBy = 0;
  Name.clear();
}

} // namespace footfall::rt::live

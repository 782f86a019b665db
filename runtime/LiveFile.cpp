// Disk blocks are reserved before they are mapped, because a store to a page
// that the disk has no room for raises SIGBUS. When the file cannot grow, the
// arena carries on in ordinary memory and the header says so.
//
// A timeline's chunks go at the end of the file. From then on, more of the
// arena goes there too, as a chunk. A chunk's header is written last, so a kill
// never leaves half of one.

#include "LiveFile.h"
#include "Arena.h"
#include "Keeper.h"
#include "Options.h"
#include "OutputName.h"
#include "Warning.h"

#include "footfall/ImageGaps.h"

#include <sys/resource.h>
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

/// Offsets in the file: its end, that of the arena's last part, and that of the
/// blocks that are set aside.
uint64_t End, ArenaEnd, SetAside;

/// The arena is ready to be written up to here.
uint64_t Touched;

/// As it is in the file.
uint64_t sizeOfImage() { return arena::committed() - arena::leftOut(); }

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

long mapRange(long Fd, uint64_t From, uint64_t To, uint64_t Offset) {
  long Result =
      systemCall(SYS_mmap, arena::base() + From, To - From,
                 PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, Fd, Offset);
  return smaller(Result, 0L);
}

/// Returns what Use(descriptor) does, or the negated error number.
template <typename Action> long withFile(Action Use) {
  if (KeptBy == threadId())
    return Use(KeptFd);
  Descriptor File(Name.chars(), O_RDWR);
  struct stat Found{};
  if (!File)
    return File.get();
  if (systemCall(SYS_fstat, File.get(), &Found) != 0 || !isOurs(Found))
    return -ESTALE;
  long Result = Use(File.get());
  keepIfPossible(File);
  return Result;
}

long extend(uint64_t Size) {
  return withFile([Size](long Fd) {
    bool IsChunk = arena::header().TailAt;
    uint64_t Old = arena::committed();
    uint64_t At =
        IsChunk ? roundUp(End + sizeof(file::ChunkHeader), PageSize) : End;
    uint64_t NewEnd = At + Size - Old;
    long Result = reserveBlocks(Fd, End, NewEnd);
    Result = Result ? Result : mapRange(Fd, Old, Size, At);
    auto Header = file::ChunkHeader::make(
        file::Chunk::Memory, NewEnd - End - sizeof(file::ChunkHeader));
    if (Result == 0 && IsChunk)
      Result = writeAt(Fd, &Header, sizeof(Header), End);
    if (Result == 0) {
      End = ArenaEnd = NewEnd;
      arena::header().Size = static_cast<uint32_t>(Size);
      arena::noteCommitted(Size);
    }
    return Result;
  });
}

/// Makes sure that the arena could double, after the file has reached \p Size.
long setAside(long Fd, uint64_t Size) {
  constexpr uint64_t Megabyte = uint64_t{1} << 20;
  uint64_t Needed =
      Size + smaller(larger(sizeOfImage(), Megabyte), 64 * Megabyte);
  if (Needed <= SetAside)
    return 0;
  rlimit Limit{RLIM_INFINITY, RLIM_INFINITY};
  systemCall(SYS_getrlimit, RLIMIT_FSIZE, &Limit);
  uint64_t From = larger(SetAside, End), To = Needed + Megabyte;
  long Result =
      To > Limit.rlim_cur
          ? -EFBIG
          : systemCall(SYS_fallocate, Fd, FALLOC_FL_KEEP_SIZE, From, To - From);
  if (Result && Result != -EOPNOTSUPP)
    return Result;
  SetAside = To;
  return 0;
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

/// Some FUSE and cluster file systems have no shared mappings. A MAP_FIXED that
/// fails there may already have unmapped the arena, so try elsewhere first.
long checkCanMap(long Fd) {
  long Result = systemCall(SYS_mmap, nullptr, PageSize, PROT_READ | PROT_WRITE,
                           MAP_SHARED, Fd, 0);
  return Result < 0 ? Result : systemCall(SYS_munmap, Result, PageSize);
}

/// Calls Use(from, to, offset in the file) for each stretch between the arena's
/// gaps, up to \p Size, until one fails.
template <typename Action> long forEachStretch(uint64_t Size, Action Use) {
  uint64_t From = 0, Offset = 0;
  long Result = 0;
  if (arena::leftOut())
    arena::view().forEachRecord([&](Ref R, image::RecordHeader Header) {
      if (Result || Header.Type != image::gap::Record)
        return;
      image::gap::Range Gap = image::gap::pagesLeftOut(R, Header.Size);
      Result = Use(From, Gap.Begin, Offset);
      Offset += Gap.Begin - From;
      From = Gap.End;
    });
  return Result || From == Size ? Result : Use(From, Size, Offset);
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
  long Result = checkCanMap(Fd);
  auto Write = [Fd](uint64_t From, uint64_t To, uint64_t Offset) {
    return writeAt(Fd, arena::base() + From, To - From, Offset);
  };
  auto Map = [Fd](uint64_t From, uint64_t To, uint64_t Offset) {
    return mapRange(Fd, From, To, Offset);
  };
  Result = Result ? Result : reserveBlocks(Fd, 0, sizeOfImage());
  Result = Result ? Result : forEachStretch(arena::used(), Write);
  Result = Result ? Result : forEachStretch(Size, Map);
  if (Result)
    return Result;
  Result = moveToFreeName(New.name(), Pattern, Header.SaveNumber, Name);
  // Named or not, the file is now the arena's memory.
  Attached = true;
  End = ArenaEnd = SetAside = sizeOfImage();
  CanGrowAhead = true;
  Touched = 0;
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
  // The first write to a page of a file is slow, so take that off the program.
  constexpr uint64_t Lead = 128 * uint64_t{1024};
  uint64_t From = larger(Touched, roundUp(Used, PageSize));
  Touched = smaller(roundUp(Used + Lead, PageSize), arena::committed());
  if (Attached && From < Touched)
    systemCall(SYS_madvise, arena::base() + From, Touched - From,
               MADV_POPULATE_WRITE);
}

bool appendEvents(Slice Chunk) {
  if (!Attached)
    return false;
  image::Header &Header = arena::header();
  Header.TailAt = Header.TailAt ? Header.TailAt : End;
  long Result = withFile([Chunk](long Fd) {
    constexpr uint64_t Front = sizeof(file::ChunkHeader);
    if (long Result = setAside(Fd, End + Chunk.size()))
      return Result;
    long Result =
        writeAt(Fd, Chunk.begin() + Front, Chunk.size() - Front, End + Front);
    Result = Result ? Result : writeAt(Fd, Chunk.begin(), Front, End);
    // The arena's next part has to start as zeroes.
    if (Result)
      systemCall(SYS_ftruncate, Fd, End);
    return Result;
  });
  if (Result)
    noteWriteFailure(Name.slice(), Result,
                     "the timeline stops here, and the counts go on");
  else
    End += Chunk.size();
  return Result == 0;
}

long readEvents(Buffer &Memory, ChunkSink &Out) {
  const image::Header &Facts = arena::header();
  if (!Facts.TailAt)
    return 0;
  return withFile([&](long Fd) -> long {
    file::ChunkHeader Header{};
    for (uint64_t At = larger(Facts.TailAt, Facts.EventsAt); At < End;
         At += sizeof(Header) + Header.Size) {
      if (systemCall(SYS_pread64, Fd, &Header, sizeof(Header), At) !=
              sizeof(Header) ||
          !Header.isIntact())
        return -EIO;
      long Size = static_cast<long>(sizeof(Header) + Header.Size);
      if (Header.Kind != file::Chunk::Events)
        continue;
      if (!Memory.reserve(Size))
        return -ENOMEM;
      if (systemCall(SYS_pread64, Fd, Memory.data(), Size, At) != Size)
        return -EIO;
      Out.putChunk(Slice(Memory.data(), Size));
    }
    return 0;
  });
}

void dropEvents() {
  if (!arena::header().TailAt)
    return;
  // Those before the arena's last part have to stay where they are.
  if (withFile(
          [](long Fd) { return systemCall(SYS_ftruncate, Fd, ArenaEnd); }) == 0)
    End = SetAside = ArenaEnd;
  arena::header().EventsAt = End;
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

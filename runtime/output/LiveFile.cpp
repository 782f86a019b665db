// Disk blocks are reserved before they are mapped, because a store to a page
// that the disk has no room for raises SIGBUS. When the file cannot grow, the
// arena carries on in memory and the header says so.
//
// A timeline's chunks go at the end of the file. From then on, more of the
// arena goes there too, as a chunk. A chunk's header is written last, so a kill
// never leaves half of one.

#include "output/LiveFile.h"
#include "arena/Arena.h"
#include "keeper/Control.h"
#include "keeper/Keeper.h"
#include "output/OutputName.h"
#include "process/Options.h"

#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>

namespace footfall::rt::live {
namespace {

constexpr Slice NoSafetyNet = "the counts go on in memory";

/// It is the program's memory, so nobody is to write to it or cut it short.
constexpr int WhileInUse = 0400, Afterwards = 0600;

State File{};
bool CanGrowAhead;
Path OtherName;

/// The keeper's description, and the process's.
long KeptFd = -1, ProcessFd = -1;

/// The arena is ready to be written up to here.
uint64_t Touched;

/// As it is in the file, apart from what a child has inherited.
uint64_t sizeOfImage() { return arena::committed() - arena::inherited(); }

void publish() { Shared.File = File; }

long setLock(long Fd, int Command, short Type, int64_t Offset) {
  flock Lock{
      .l_type = Type, .l_whence = SEEK_SET, .l_start = Offset, .l_len = 1};
  long Result = systemCall(SYS_fcntl, Fd, Command, &Lock);
  return Result ? Result : Lock.l_type;
}

/// The finished file has to fit beside this one, and the program's own too.
long checkRoom(long Fd, uint64_t Needed) {
  struct statfs Disk{};
  return systemCall(SYS_fstatfs, Fd, &Disk) == 0 && Disk.f_blocks &&
                 Disk.f_bavail * Disk.f_bsize < Needed
             ? -ENOSPC
             : 0;
}

/// There, a page that is written again needs new blocks, which nobody reserved.
void forbidCopyOnWrite(long Fd) {
  struct statfs Disk{};
  int Flags = FS_NOCOW_FL;
  if (systemCall(SYS_fstatfs, Fd, &Disk) == 0 &&
      Disk.f_type == BTRFS_SUPER_MAGIC)
    systemCall(SYS_ioctl, Fd, FS_IOC_SETFLAGS, &Flags);
}

long reserveBlocks(long Fd, uint64_t From, uint64_t To) {
  long Result = systemCall(SYS_fallocate, Fd, 0, From, To - From);
  SignalBlock::discardSignalFor(Result);
  if (Result != -EOPNOTSUPP)
    return Result;
  static char Zeroes[4 * PageSize];
  for (Result = 0; From < To && Result == 0; From += sizeof(Zeroes))
    Result = writeAt(Fd, Zeroes, smaller(sizeof(Zeroes), To - From), From);
  return Result;
}

long openByName() {
  if (!currentName())
    return -ESTALE;
  systemCall(SYS_chmod, File.Name.chars(), Afterwards);
  Descriptor Again(File.Name.chars(), O_RDWR | O_NOFOLLOW);
  if (Again && fileOf(Again.get()) != File.Identity)
    return -ESTALE;
  systemCall(SYS_fchmod, Again.get(), WhileInUse);
  return Again.release();
}

/// Returns what Use(descriptor) does, or the negated error number.
template <typename Action> long withFile(Action Use) {
  Descriptor Again(KeptFd >= 0 ? -1 : openByName());
  long Fd = KeptFd >= 0 ? KeptFd : Again.get();
  long Result = Fd >= 0 ? Use(Fd) : Fd;
  publish();
  return Result;
}

long extend(uint64_t Size) {
  return withFile([Size](long Fd) {
    bool IsChunk = arena::header().TailAt;
    uint64_t Old = arena::committed(), End = File.End;
    uint64_t At =
        IsChunk ? roundUp(End + sizeof(file::ChunkHeader), PageSize) : End;
    uint64_t NewEnd = At + Size - Old;
    long Result = checkRoom(Fd, larger(NewEnd, File.SetAside) -
                                    larger(End, File.SetAside) +
                                    (IsChunk ? 0 : sizeOfImage()));
    Result = Result ? Result : reserveBlocks(Fd, End, NewEnd);
    Result =
        Result ? Result : mapShared(arena::base() + Old, Size - Old, Fd, At);
    auto Header = file::ChunkHeader::make(
        file::Chunk::Memory, NewEnd - End - sizeof(file::ChunkHeader));
    if (Result == 0 && IsChunk)
      Result = writeAt(Fd, &Header, sizeof(Header), End);
    if (Result == 0) {
      File.End = File.ArenaEnd = NewEnd;
      arena::header().Size = static_cast<uint32_t>(Size);
      extents::add({static_cast<Ref>(Old), static_cast<Ref>(Size), At, false});
    }
    return Result;
  });
}

/// Makes sure that the arena could double, after the file has reached \p Size.
long setAside(long Fd, uint64_t Size) {
  uint64_t Needed =
      Size + smaller(larger(sizeOfImage(), Mebibyte), 64 * Mebibyte);
  if (Needed <= File.SetAside)
    return 0;
  uint64_t Limit = limitOn(RLIMIT_FSIZE);
  uint64_t From = larger(File.SetAside, File.End), To = Needed + Mebibyte;
  long Result = To > Limit ? -EFBIG
                           : systemCall(SYS_fallocate, Fd, FALLOC_FL_KEEP_SIZE,
                                        From, To - From);
  if (Result && Result != -EOPNOTSUPP)
    return Result;
  File.SetAside = To;
  return 0;
}

/// Some FUSE and cluster file systems have no shared mappings. A MAP_FIXED that
/// fails there may already have unmapped the arena, so try elsewhere first.
long checkCanMap(long Fd) {
  long Result = systemCall(SYS_mmap, nullptr, PageSize, PROT_READ | PROT_WRITE,
                           MAP_SHARED, Fd, 0);
  return Result < 0 ? Result : systemCall(SYS_munmap, Result, PageSize);
}

long tryCreate(uint64_t Bytes) {
  Slice Pattern = options().Output.slice();
  uint32_t Number = arena::header().SaveNumber;
  NewFile New(Pattern, Number);
  Descriptor &Own = New.descriptor();
  if (!Own)
    return Own.get();
  // The name comes only once the contents are there, and a reader then waits
  // for the lock that says the process runs.
  uint64_t Size = arena::committed();
  arena::header().Size = static_cast<uint32_t>(Size);
  setLock(Own.get(), F_OFD_SETLK, F_WRLCK, file::KeeperLockOffset);
  forbidCopyOnWrite(Own.get());
  // A server can have many children, each with blocks for all that it inherits.
  constexpr uint64_t RoomForSiblings = 16;
  long Result = checkCanMap(Own.get());
  Result = Result ? Result
                  : checkRoom(Own.get(),
                              2 * Size + RoomForSiblings * arena::inherited());
  Result = Result ? Result : reserveBlocks(Own.get(), 0, Size);
  Result = Result ? Result : writeAt(Own.get(), arena::base(), Bytes, 0);
  Result = Result ? Result : New.giveFreeName(Pattern, Number, File.Name);
  if (Result)
    return Result;

  // By its name, which is how "footfall top" finds it among the mappings.
  File.Identity = fileOf(Own.get());
  Descriptor Named(openByName());
  setLock(Named.get(), F_OFD_SETLK, F_WRLCK, file::InUseLockOffset);
  setLock(Own.get(), F_OFD_SETLK, F_UNLCK, file::KeeperLockOffset);
  arena::trim();
  Result = Named ? mapShared(arena::base(), Size, Named.get(), 0) : Named.get();
  if (Result) {
    if (currentName())
      systemCall(SYS_unlink, File.Name.chars());
    return Result;
  }
  arena::header().SaveNumber = Number;
  extents::add({0, static_cast<Ref>(Size), 0, false});
  File.IsAttached = CanGrowAhead = true;
  File.End = File.ArenaEnd = File.SetAside = Size;
  Touched = 0;
  KeptFd = Own.release();
  ProcessFd = Named.release();
  return 0;
}

} // namespace

void create(uint64_t Bytes) {
  if (long Result = tryCreate(Bytes)) {
    expandPattern(options().Output.slice(), arena::header().SaveNumber,
                  File.Name);
    noteWriteFailure(File.Name.slice(), Result,
                     "will try again when the program exits");
    forget();
  }
  publish();
}

long descriptor() { return KeptFd; }

long takeProcessDescriptor() {
  long Fd = ProcessFd;
  ProcessFd = -1;
  return Fd;
}

void letGo(bool HasKeeper) {
  Descriptor First(KeptFd), Second(ProcessFd);
  KeptFd = ProcessFd = -1;
  if (HasKeeper)
    forget();
}

void takeOver() { File = Shared.File; }

void mapAsKeeper() {
  if (KeptFd < 0)
    return;
  mapShared(arena::base(), arena::committed(), KeptFd, 0);
  // Reading ahead would make pages look as if they had been touched.
  if (arena::inherited())
    systemCall(SYS_madvise, arena::base(), arena::committed(), MADV_RANDOM);
}

void markAsKept() {
  // Not the description's lock, which a child's keeper would share.
  setLock(KeptFd, F_SETLK, F_WRLCK, file::KeeperLockOffset);
}

bool isAbandoned() {
  return setLock(KeptFd, F_OFD_GETLK, F_RDLCK, file::InUseLockOffset) ==
         F_UNLCK;
}

bool grow(uint64_t Needed) {
  if (Needed <= arena::committed() || Needed > arena::LargestSize)
    return Needed <= arena::committed();
  uint64_t Size = arena::nextSize(Needed);
  if (File.IsAttached) {
    if (!arena::mapUpTo(Size))
      return false;
    long Result = extend(Size);
    if (Result == 0)
      return true;
    noteWriteFailure(File.Name.slice(), Result, NoSafetyNet);
    arena::noteLoss(file::FileStopped);
    File.IsAttached = false;
    publish();
    // What is there may be a part of the file that was never recorded.
    arena::trim();
  }
  if (keeper::role() == keeper::Role::Keeper)
    return extents::spill(Size);
  if (!arena::mapUpTo(Size))
    return false;
  arena::noteCommitted(Size);
  return true;
}

void growAhead() {
  uint64_t Used = arena::used(), Size = arena::nextSize(Used);
  if (File.IsAttached && CanGrowAhead && arena::committed() < (Used + Size) / 2)
    CanGrowAhead = arena::mapUpTo(Size) && extend(Size) == 0;
  // The first write to a page of a file is slow, so take that off the program.
  uint64_t Lead =
      arena::wantsHugePages(Used) ? arena::HugePage : 128 * uint64_t{1024};
  uint64_t From = larger(Touched, roundUp(Used, PageSize));
  Touched = smaller(roundUp(Used + Lead, PageSize), arena::committed());
  if (File.IsAttached && From < Touched)
    systemCall(SYS_madvise, arena::base() + From, Touched - From,
               MADV_POPULATE_WRITE);
}

bool appendEvents(Slice Chunk) {
  if (!File.IsAttached)
    return false;
  image::Header &Header = arena::header();
  Header.TailAt = Header.TailAt ? Header.TailAt : File.End;
  long Result = withFile([Chunk](long Fd) {
    constexpr uint64_t Front = sizeof(file::ChunkHeader);
    if (long Result = setAside(Fd, File.End + Chunk.size()))
      return Result;
    long Result = writeAt(Fd, Chunk.begin() + Front, Chunk.size() - Front,
                          File.End + Front);
    Result = Result ? Result : writeAt(Fd, Chunk.begin(), Front, File.End);
    // The arena's next part has to start as zeroes.
    if (Result)
      systemCall(SYS_ftruncate, Fd, File.End);
    else
      File.End += Chunk.size();
    return Result;
  });
  if (Result)
    noteWriteFailure(File.Name.slice(), Result,
                     "the timeline stops here, and the counts go on");
  return Result == 0;
}

long readEvents(Buffer &Memory, ChunkSink &Out) {
  const image::Header &Facts = arena::header();
  if (!Facts.TailAt)
    return 0;
  return withFile([&](long Fd) -> long {
    file::ChunkHeader Header{};
    for (uint64_t At = larger(Facts.TailAt, Facts.EventsAt); At < File.End;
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
  withFile([](long Fd) {
    long Result = systemCall(SYS_ftruncate, Fd, File.ArenaEnd);
    if (Result == 0)
      File.End = File.SetAside = File.ArenaEnd;
    return Result;
  });
  arena::header().EventsAt = File.End;
}

const Path *currentName() {
  return File.Identity &&
                 fileAt(File.Name.chars(), AT_SYMLINK_NOFOLLOW) == File.Identity
             ? &File.Name
             : nullptr;
}

bool isRemoved() { return isNameless(KeptFd); }

void advanceNumber() {
  uint32_t Number = ++arena::header().SaveNumber;
  if (currentName() && moveToFreeName(File.Name, options().Output.slice(),
                                      Number, OtherName) == 0) {
    arena::header().SaveNumber = Number;
    File.Name = OtherName;
    publish();
  }
}

void close() {
  withFile([](long Fd) { return systemCall(SYS_fchmod, Fd, Afterwards); });
  Descriptor Closed(KeptFd);
  forget();
}

void forget() {
  File.IsAttached = false;
  File.Identity = {};
  File.Name.clear();
  KeptFd = ProcessFd = -1;
}

} // namespace footfall::rt::live

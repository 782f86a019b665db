// An entry is a directory, named by its key, with two files: "copy" and
// "notes". The notes start with a hash of both. So an entry that a crash or a
// full disk left unfinished is simply made again, and nothing has to be atomic.
//
// The notes also carry the time of the last use, and two locks, which go with
// the process that holds them. One is shared by the runs that use the entry,
// and keeps it from being removed. The other is held while the entry is checked
// or made, so that 64 ranks of a job rewrite their program once.

#include "run/Cache.h"
#include "run/CacheDirectory.h"
#include "run/Environment.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace footfall::run {
namespace {

constexpr size_t HashLength = 32;
constexpr uint32_t DefaultCapacityMiB = 1024;
/// For the directory itself, so that empty entries cannot pile up.
constexpr uint64_t EntryOverhead = 4096;

/// Bytes of the notes.
enum Lock : uint8_t { UseLock, MakeLock };

/// False if another process has it. A file system without locks refuses none.
bool setLock(const Descriptor &Notes, Lock Which, short Type, int Command) {
  flock Range{
      .l_type = Type, .l_whence = SEEK_SET, .l_start = Which, .l_len = 1};
  return sys::RetryAfterSignal(-1, fcntl, Notes.get(), Command, &Range) == 0 ||
         (errno != EAGAIN && errno != EACCES);
}

std::string notesIn(StringRef Entry) { return (Entry + "/notes").str(); }

Descriptor openNotes(StringRef Entry) {
  return Descriptor(open(notesIn(Entry).c_str(),
                         O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
}

/// Another run may have removed the entry before the lock was taken.
bool isCurrent(const Descriptor &Notes, StringRef Entry) {
  sys::fs::file_status Open, Named;
  return !sys::fs::status(Notes.get(), Open) &&
         !sys::fs::status(notesIn(Entry), Named) &&
         sys::fs::equivalent(Open, Named);
}

bool isOwnDirectory(const std::string &Path) {
  struct stat Status{};
  return lstat(Path.c_str(), &Status) == 0 && S_ISDIR(Status.st_mode) &&
         Status.st_uid == geteuid();
}

Expected<Descriptor> holdEntry(const std::string &Entry) {
  constexpr unsigned MostAttempts = 100;
  for (unsigned Attempt = 0; Attempt != MostAttempts; ++Attempt) {
    if (mkdir(Entry.c_str(), 0700) != 0 && errno != EEXIST)
      return systemError("create " + Entry);
    if (!isOwnDirectory(Entry))
      continue;
    Descriptor Notes = openNotes(Entry);
    if (!Notes && errno != ENOENT)
      return systemError("open " + notesIn(Entry));
    if (Notes && setLock(Notes, UseLock, F_RDLCK, F_OFD_SETLKW) &&
        isCurrent(Notes, Entry))
      return Notes;
  }
  return createStringError(Entry + " is not a directory of yours; remove it, "
                                   "or set FOOTFALL_CACHE");
}

/// Empty if the copy cannot be read.
std::string sealOf(const Cache::Entry &E) {
  std::optional<std::string> Hash = expectedToStdOptional(hashFile(E.Path));
  return Hash ? hashBytes(*Hash + E.Notes) : "";
}

Error checkOrMake(const Descriptor &Notes, Cache::Entry &E, Cache::Maker Make,
                  bool &WasMade) {
  std::string Stored = Notes.receiveAll();
  E.Notes = StringRef(Stored).substr(HashLength);
  if (!Stored.empty() && Stored.substr(0, HashLength) == sealOf(E))
    return Error::success();

  WasMade = true;
  if (Error Failure = Make(E.Path).moveInto(E.Notes))
    return Failure;
  Stored = sealOf(E) + E.Notes;
  if (ftruncate(Notes.get(), 0) != 0 ||
      pwrite(Notes.get(), Stored.data(), Stored.size(), 0) < 0)
    return systemError("write to " + sys::path::parent_path(E.Path));
  return Error::success();
}

std::vector<std::string> listDirectory(StringRef Directory) {
  std::vector<std::string> Paths;
  std::error_code Code;
  for (sys::fs::directory_iterator It(Directory, Code, false), End;
       !Code && It != End; It.increment(Code))
    Paths.push_back(It->path());
  return Paths;
}

struct Usage {
  std::string Entry;
  uint64_t Size = EntryOverhead;
  sys::TimePoint<> Last;
};

/// The directory may hold the user's own files too, which are never touched.
std::optional<Usage> measure(const std::string &Entry) {
  StringRef Name = sys::path::filename(Entry);
  if (Name.size() != HashLength || !all_of(Name, isHexDigit) ||
      !isOwnDirectory(Entry) || !sys::fs::exists(notesIn(Entry)))
    return std::nullopt;
  Usage Found{Entry};
  for (const std::string &Path : listDirectory(Entry))
    if (sys::fs::file_status Status; !sys::fs::status(Path, Status, false)) {
      Found.Size += Status.getSize();
      Found.Last = std::max(Found.Last, Status.getLastModificationTime());
    }
  return Found;
}

bool removeIfUnused(const std::string &Entry) {
  Descriptor Notes = openNotes(Entry);
  if (!Notes || !setLock(Notes, UseLock, F_WRLCK, F_OFD_SETLK) ||
      !isCurrent(Notes, Entry))
    return false;
  // The notes go last: from then on, another run may be filling the directory.
  for (const std::string &Path : listDirectory(Entry))
    if (Path != notesIn(Entry))
      unlink(Path.c_str());
  unlink(notesIn(Entry).c_str());
  rmdir(Entry.c_str());
  return true;
}

} // namespace

std::string hashBytes(StringRef Bytes) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Bytes));
  return formatv("{0:x-16}{1:x-16}", Hash.high64, Hash.low64);
}

Expected<std::string> hashFile(const Twine &Path) {
  // It is read in pieces: a mapped file that a build cuts short raises SIGBUS.
  constexpr size_t PieceSize = 1 << 18;
  Descriptor File(open(Path.str().c_str(), O_RDONLY | O_CLOEXEC));
  if (!File)
    return systemError("read " + Path);
  std::string Hashes, Piece(PieceSize, '\0');
  while (ssize_t Size = sys::RetryAfterSignal(-1, read, File.get(),
                                              Piece.data(), PieceSize)) {
    if (Size < 0)
      return systemError("read " + Path);
    Hashes += hashBytes(StringRef(Piece).take_front(Size));
  }
  return hashBytes(Hashes);
}

Expected<Cache> Cache::open() {
  uint32_t MiB = DefaultCapacityMiB;
  std::string Limit = variable("FOOTFALL_CACHE_MIB");
  if (!Limit.empty() && StringRef(Limit).getAsInteger(10, MiB))
    return createStringError("FOOTFALL_CACHE_MIB takes a number, such as 2048, "
                             "not '" +
                             Limit + "'");
  Expected<std::string> Directory = findCacheDirectory();
  if (!Directory)
    return Directory.takeError();
  return Cache(std::move(*Directory), uint64_t{MiB} << 20);
}

Expected<Cache::Entry> Cache::findOrMake(StringRef Key, Maker Make) {
  std::string Place = Directory + "/" + Key.str();
  Expected<Descriptor> Notes = holdEntry(Place);
  if (!Notes)
    return Notes.takeError();

  Entry Found{Place + "/copy"};
  bool WasMade = false;
  setLock(*Notes, MakeLock, F_WRLCK, F_OFD_SETLKW);
  Error Failure = checkOrMake(*Notes, Found, Make, WasMade);
  setLock(*Notes, MakeLock, F_UNLCK, F_OFD_SETLK);
  if (Failure) {
    Notes->close();
    removeIfUnused(Place);
    return Failure;
  }
  futimens(Notes->get(), nullptr);
  InUse.push_back(std::move(*Notes));
  if (WasMade)
    makeRoomFor(Place);
  return Found;
}

void Cache::makeRoomFor(const std::string &NewEntry) {
  if (std::optional<Usage> New = measure(NewEntry); New && New->Size <= Room) {
    Room -= New->Size;
    return;
  }
  std::vector<Usage> Entries;
  uint64_t Total = 0;
  for (const std::string &Path : listDirectory(Directory))
    if (std::optional<Usage> Found = measure(Path)) {
      Total += Found->Size;
      Entries.push_back(std::move(*Found));
    }
  sort(Entries, [](const Usage &A, const Usage &B) { return A.Last < B.Last; });
  // A full cache loses a little more than it must, or each new entry would
  // bring another search.
  uint64_t Margin = Capacity / 16;
  uint64_t Goal = Total > Capacity ? Capacity - Margin : Capacity;
  for (const Usage &Oldest : Entries)
    if (Total > Goal && removeIfUnused(Oldest.Entry))
      Total -= Oldest.Size;
  // What is in use cannot go. Other runs may be adding entries too.
  Room = Total > Capacity ? Total / 16 : std::min(Capacity - Total, Margin);
}

} // namespace footfall::run

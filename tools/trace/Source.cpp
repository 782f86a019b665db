// Files are read and never mapped: a live one changes, and can shrink.

#include "trace/Source.h"
#include "trace/Limits.h"

#include "footfall/format/File.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <fcntl.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace footfall::trace {
namespace {

bool isLocked(int Fd, int64_t Offset) {
  flock Lock{
      .l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = Offset, .l_len = 1};
  return fcntl(Fd, F_OFD_GETLK, &Lock) == 0 && Lock.l_type != F_UNLCK;
}

/// A keeper finishes the file of a process that has been killed. It may itself
/// have been stopped, so this gives up in the end: the live form is whole too.
void waitForKeeper(int Fd) {
  using namespace std::chrono;
  for (auto End = steady_clock::now() + 30s;
       isLocked(Fd, file::KeeperLockOffset) &&
       !isLocked(Fd, file::InUseLockOffset) && steady_clock::now() < End;)
    std::this_thread::sleep_for(1ms);
}

uint64_t readAt(int Fd, uint64_t At, MutableArrayRef<char> To) {
  uint64_t Done = 0;
  while (Done != To.size()) {
    std::optional<size_t> More = expectedToStdOptional(
        sys::fs::readNativeFileSlice(Fd, To.drop_front(Done), At + Done));
    if (!More.value_or(0))
      break;
    Done += *More;
  }
  return Done;
}

Expected<sys::fs::file_t> openForReading(StringRef Path) {
  Expected<sys::fs::file_t> Fd = sys::fs::openNativeFileForRead(Path);
  // A socket, or another user's pipe, can be read but not opened again.
  if (!Fd && Path == "/dev/stdin")
    if (int Copy = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0); Copy >= 0) {
      consumeError(Fd.takeError());
      return Copy;
    }
  return Fd;
}

} // namespace

Expected<std::shared_ptr<Source>> Source::open(StringRef Path) {
  Expected<sys::fs::file_t> Fd = openForReading(Path);
  if (!Fd)
    return createStringError(toString(Fd.takeError()) +
                             "; check the path and its permissions");
  auto Result = std::make_shared<Source>("");
  Result->Fd = *Fd;
  // Asked first: a process that ends meanwhile must not look killed.
  Result->IsInUse = isLocked(*Fd, file::InUseLockOffset);
  if (!Result->IsInUse) {
    waitForKeeper(*Fd);
    // One that is just starting has the other lock first.
    Result->IsInUse = isLocked(*Fd, file::InUseLockOffset);
  }
  sys::fs::file_status Status;
  if (std::error_code Code = sys::fs::status(*Fd, Status))
    return errorCodeToError(Code);
  // The finished file has taken its place.
  if (sys::fs::UniqueID Now{}; !Status.getLinkCount() &&
                               !sys::fs::getUniqueID(Path, Now) &&
                               Now != Status.getUniqueID())
    return open(Path);
  if (Status.type() == sys::fs::file_type::fifo_file ||
      Status.type() == sys::fs::file_type::socket_file) {
    if (Error E = Result->copyPipe())
      return E;
  } else if (!Result->IsInUse) {
    Result->Path = Path;
    Result->Identity = Status.getUniqueID();
  }
  // Later failures pass for a cut file. This one may be the wrong kind of file.
  char First;
  if (Error E = sys::fs::readNativeFileSlice(Result->Fd, First, 0).takeError())
    return E;
  Result->measureAgain();
  return Result;
}

Source::~Source() {
  if (Fd >= 0)
    close(Fd);
}

Error Source::copyPipe() {
  auto Failed = [](std::error_code Code) {
    return createStringError("cannot copy the pipe to a temporary file: " +
                             Code.message() + "; set TMPDIR, or name a file");
  };
  int Copy;
  SmallString<128> Name;
  if (std::error_code Code =
          sys::fs::createTemporaryFile("footfall", "pipe", Copy, Name))
    return Failed(Code);
  unlink(Name.c_str());
  int Pipe = std::exchange(Fd, Copy);
  auto Close = make_scope_exit([&] { close(Pipe); });

  raw_fd_ostream Out(Copy, /*shouldClose=*/false, /*unbuffered=*/true);
  std::vector<char> Buffer(1 << 16);
  for (;;) {
    Expected<size_t> Count = sys::fs::readNativeFile(Pipe, Buffer);
    if (!Count)
      return Count.takeError();
    Out.write(Buffer.data(), *Count);
    if (std::error_code Code = Out.error()) {
      Out.clear_error();
      return Failed(Code);
    }
    // An endless pipe of something else must not fill the disk.
    if (uint64_t Magic;
        !*Count || (Out.tell() > LargestImport && readStruct(0, Magic) &&
                    Magic != file::Magic))
      return Error::success();
  }
}

void Source::measureAgain() {
  if (sys::fs::file_status Status; Fd >= 0 && !sys::fs::status(Fd, Status))
    Size = Status.getSize();
}

void Source::rest() {
  if (Fd >= 0 && !Path.empty())
    close(std::exchange(Fd, -1));
}

uint64_t Source::read(uint64_t At, MutableArrayRef<char> To) const {
  if (Fd >= 0)
    return readAt(Fd, At, To);
  if (Path.empty()) {
    StringRef Part = Bytes.substr(At, To.size());
    copy(Part, To.begin());
    return Part.size();
  }
  std::optional<sys::fs::file_t> Again =
      expectedToStdOptional(sys::fs::openNativeFileForRead(Path));
  if (!Again)
    return 0;
  auto Close = make_scope_exit([&] { close(*Again); });
  sys::fs::file_status Status;
  if (sys::fs::status(*Again, Status) || Status.getUniqueID() != Identity)
    return 0;
  return readAt(*Again, At, To);
}

std::string Source::bytesAt(uint64_t At, uint64_t Most) const {
  std::string Piece(std::min(Most, Size - std::min(Size, At)), '\0');
  if (!Piece.empty())
    Piece.resize(read(At, {Piece.data(), Piece.size()}));
  return Piece;
}

} // namespace footfall::trace

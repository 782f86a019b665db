// Asks a question with only the system calls that the loader is about to make
// anyway: to look a file up, open it for reading, read it and close it.
// abi/AuditProtocol.h has the scheme.

#include "Mailbox.h"
#include "Files.h"
#include "system/LoadedModule.h"

using namespace footfall::rt;

namespace footfall::audit::mailbox {
namespace {

uint64_t Fields[NumNameFields];
bool HasAddress;
Letter *Letters;
const Reply *Replies;
/// Another process may get the supervisor's id.
FileId Bell;
/// Static, because dlopen may be called on a very small stack.
char Buffer[4 * BellSize];

String<64> pathOf(NameField Which) {
  String<64> Result;
  Result << "/proc/" << Fields[SupervisorId] << "/fd/" << Fields[Which];
  return Result;
}

struct stat statusOf(NameField Which) {
  struct stat Status{};
  systemCall(SYS_newfstatat, AT_FDCWD, pathOf(Which).chars(), &Status, 0);
  return Status;
}

template <typename T> T *map(NameField Which, int Flags, int Rights) {
  struct stat Status = statusOf(Which);
  if (!S_ISREG(Status.st_mode) || Status.st_nlink ||
      Status.st_size != NumBoxes * sizeof(T) ||
      Status.st_uid != systemCall(SYS_geteuid))
    return nullptr;
  Descriptor File(openFile(pathOf(Which).chars(), Flags));
  long Address = systemCall(SYS_mmap, nullptr, Status.st_size, Rights,
                            MAP_SHARED, File.get(), 0);
  return Address < 0 ? nullptr : pointerTo<T>(Address);
}

/// Waits for the supervisor to be idle, and wakes it. False if it has gone.
bool ring(const Descriptor &Pipe) {
  long Size = systemCall(SYS_read, Pipe.get(), Buffer, BellSize);
  return Size > 0 || Size == -EINTR;
}

Letter *claimLetter(const Descriptor &Pipe) {
  // A process that is killed as it waits never gives its letter back.
  constexpr unsigned MostRings = 100000;
  for (unsigned Rings = 0; Rings != MostRings && ring(Pipe); ++Rings)
    for (Letter &L : Table<Letter>{Letters, NumBoxes})
      if (!__atomic_exchange_n(&L.IsClaimed, true, __ATOMIC_ACQUIRE))
        return &L;
  return nullptr;
}

} // namespace

void setAddress(Slice SocketName) {
  SocketName.takeWord(".");
  HasAddress = true;
  for (uint64_t &Field : Fields)
    HasAddress &= SocketName.takeWord(".").takeNumber(Field);
}

bool isNeeded() {
  if (!HasAddress)
    return false;
  Descriptor File(openFile(ThreadStatus));
  long Size =
      File ? systemCall(SYS_read, File.get(), Buffer, sizeof(Buffer)) : 0;
  if (Size <= 0 || Size == sizeof(Buffer))
    return true;
  Slice Status(Buffer, Size);
  uint64_t Total = 0;
  for (Slice Name : SeccompFields)
    if (uint64_t Value = 0;
        Status.drop(Status.find(Name) + Name.size()).takeNumber(Value))
      Total += Value;
  return Total > Fields[Confinement];
}

bool isOfProgram(FileId Executable) {
  return HasAddress && Executable.Inode == Fields[ProgramInode];
}

void attach() {
  if (!HasAddress || Letters)
    return;
  Replies = map<const Reply>(RepliesFile, O_RDONLY, PROT_READ);
  struct stat Pipe = statusOf(BellFile);
  Bell = {Pipe.st_dev, Pipe.st_ino};
  if (Replies && S_ISFIFO(Pipe.st_mode))
    Letters = map<Letter>(LettersFile, O_RDWR, PROT_READ | PROT_WRITE);
}

bool ask(const Question &Asked, Answer &Heard) {
  if (!Letters)
    return false;
  if (Bell != fileAt(pathOf(BellFile).chars()))
    return false;
  Descriptor Pipe(openFile(pathOf(BellFile).chars()));
  Letter *Own = claimLetter(Pipe);
  if (!Own)
    return false;

  const Reply &Back = Replies[Own - Letters];
  auto Version = [&] {
    return __atomic_load_n(&Back.Version, __ATOMIC_ACQUIRE);
  };
  uint64_t Awaited = Version() + 2;
  Own->Asked = Asked;
  __atomic_store_n(&Own->IsPosted, true, __ATOMIC_RELEASE);
  while (Version() < Awaited && ring(Pipe)) {
  }
  Heard = Back.Heard;
  bool IsOurs = Back.File == Asked.File;
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
  IsOurs &= Version() == Awaited;
  __atomic_store_n(&Own->IsClaimed, false, __ATOMIC_RELEASE);
  return IsOurs;
}

} // namespace footfall::audit::mailbox

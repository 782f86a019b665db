// The system call sequences that several parts of the runtime need.

#include "System.h"

#include <signal.h>

namespace footfall::rt {

uint64_t readClock(clockid_t Clock) {
  timespec Time{};
  systemCall(SYS_clock_gettime, Clock, &Time);
  return Time.tv_sec * Second + Time.tv_nsec;
}

char *mapMemory(uint64_t Size) {
  long Result = systemCall(SYS_mmap, nullptr, Size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return Result < 0 ? nullptr : pointerTo<char>(Result);
}

bool isReadable(uint64_t Address) {
  // The kernel copies the new mask in before it rejects the operation.
  constexpr int NoSuchOperation = -1;
  return systemCall(SYS_rt_sigprocmask, NoSuchOperation, Address, nullptr,
                    sizeof(uint64_t)) == -EINVAL;
}

long writeAt(long Fd, const void *Data, uint64_t Size, uint64_t Offset) {
  for (uint64_t Done = 0; Done != Size;) {
    long Written =
        systemCall(SYS_pwrite64, Fd, static_cast<const char *>(Data) + Done,
                   Size - Done, Offset + Done);
    if (Written <= 0) {
      SignalBlock::discardSignalFor(Written);
      return Written ? Written : -ENOSPC;
    }
    Done += Written;
  }
  return 0;
}

uint64_t readSmallFile(const char *Path, char *Buffer, uint64_t Capacity) {
  Descriptor File(Path, O_RDONLY);
  long Size = File ? systemCall(SYS_read, File.get(), Buffer, Capacity - 1) : 0;
  Size = larger(Size, 0L);
  Buffer[Size] = '\0';
  return Size;
}

SafeReader::~SafeReader() {
  for (int End : Ends)
    systemCall(SYS_close, End);
}

uint64_t SafeReader::read(uint64_t Address) const {
  uint64_t Word = 0;
  if (systemCall(SYS_write, Ends[1], Address, sizeof(Word)) > 0)
    systemCall(SYS_read, Ends[0], &Word, sizeof(Word));
  return Word;
}

SignalBlock::SignalBlock() {
  uint64_t All = ~uint64_t{0};
  systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &All, &OldMask, sizeof(All));
}

SignalBlock::~SignalBlock() {
  systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &OldMask, nullptr,
             sizeof(OldMask));
}

void SignalBlock::discardSignalFor(long Error) {
  if (Error != -EPIPE && Error != -EFBIG)
    return;
  uint64_t Set = uint64_t{1} << ((Error == -EPIPE ? SIGPIPE : SIGXFSZ) - 1);
  timespec AtOnce{};
  systemCall(SYS_rt_sigtimedwait, &Set, nullptr, &AtOnce, sizeof(Set));
}

} // namespace footfall::rt

// The system call sequences that several parts of the runtime need.

#include "system/System.h"

#include <linux/futex.h>
#include <signal.h>
#include <sys/stat.h>

namespace footfall::rt {

uint64_t readClock(clockid_t Clock) {
  timespec Time{};
  systemCall(SYS_clock_gettime, Clock, &Time);
  return Time.tv_sec * Second + Time.tv_nsec;
}

static timespec toTimespec(uint64_t Nanoseconds) {
  return {static_cast<time_t>(Nanoseconds / Second),
          static_cast<long>(Nanoseconds % Second)};
}

void sleepFor(uint64_t Nanoseconds) {
  timespec Time = toTimespec(Nanoseconds);
  systemCall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &Time);
}

void waitWhile(uint32_t &Word, uint32_t Value, uint64_t MostNanoseconds) {
  timespec Time = toTimespec(MostNanoseconds);
  systemCall(SYS_futex, &Word, FUTEX_WAIT, Value, &Time);
}

void wakeWaiter(uint32_t &Word) { systemCall(SYS_futex, &Word, FUTEX_WAKE, 1); }

void exitAtOnce() {
  const long Arguments[6] = {};
  for (;;)
    rawSystemCall(SYS_exit_group, Arguments);
}

/// The part that is left. Relaxed, since the memory is all zeroes; but acquire
/// and release for the end, which is set once and last.
static uint64_t Stock, EndOfStock, StartOfStock;

static char *takeFromStock(uint64_t Size) {
  Size = roundUp(Size, PageSize);
  uint64_t End = __atomic_load_n(&EndOfStock, __ATOMIC_ACQUIRE);
  for (uint64_t At = __atomic_load_n(&Stock, __ATOMIC_RELAXED);
       At + Size <= End;)
    if (__atomic_compare_exchange_n(&Stock, &At, At + Size, true,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      return pointerTo<char>(At);
  return nullptr;
}

void stockMemory(uint64_t Size) {
  if (char *Start = EndOfStock ? nullptr : mapMemory(Size)) {
    StartOfStock = addressOf(Start);
    __atomic_store_n(&Stock, addressOf(Start), __ATOMIC_RELAXED);
    __atomic_store_n(&EndOfStock, addressOf(Start) + Size, __ATOMIC_RELEASE);
  }
}

bool isInStock(uint64_t Address) {
  return Address < __atomic_load_n(&EndOfStock, __ATOMIC_ACQUIRE) &&
         Address >= StartOfStock;
}

uint64_t countProcessors() {
  uint64_t Mask[16] = {}, Count = 0;
  systemCall(SYS_sched_getaffinity, 0, sizeof(Mask), Mask);
  for (uint64_t Word : Mask)
    Count += __builtin_popcountll(Word);
  return Count;
}

uint64_t limitOn(int Resource, uint64_t IfUnknown) {
  rlimit Limit{IfUnknown, IfUnknown};
  systemCall(SYS_prlimit64, 0, Resource, nullptr, &Limit);
  return Limit.rlim_cur;
}

char *mapMemory(uint64_t Size) {
  constexpr int Flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  // A mapping that is lengthened stays as it was: unlocked.
  uint64_t AtFirst = LocksNewMemory ? PageSize : Size;
  long Result = systemCall(SYS_mmap, nullptr, AtFirst, PROT_READ | PROT_WRITE,
                           Flags, -1, 0);
  if (long First = Result; First > 0 && LocksNewMemory) {
    systemCall(SYS_munlock, First, AtFirst);
    Result = systemCall(SYS_mremap, First, AtFirst, Size, MREMAP_MAYMOVE);
    if (Result < 0)
      systemCall(SYS_munmap, First, AtFirst);
  }
  if (Result < 0)
    return takeFromStock(Size);
  // Even small ones, which the kernel joins to their neighbours.
  systemCall(SYS_madvise, Result, Size, MADV_NOHUGEPAGE);
  return pointerTo<char>(Result);
}

long mapZeroes(void *At, uint64_t Size) {
  long Result = systemCall(SYS_mmap, At, Size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  systemCall(SYS_madvise, At, Size, MADV_NOHUGEPAGE);
  return smaller(Result, 0L);
}

long mapShared(void *At, uint64_t Size, long Fd, uint64_t Offset) {
  return smaller(systemCall(SYS_mmap, At, Size, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_FIXED, Fd, Offset),
                 0L);
}

long cloneAndCall(long Flags, char *StackTop, void (*Function)()) {
  const long Arguments[6] = {Flags};
  return PermitsSystemCall && !PermitsSystemCall(SYS_clone, Arguments)
             ? -EPERM
             : rawCloneAndCall(Flags, StackTop, Function);
}

void closeAllBut(TwoDescriptors Kept) {
  uint64_t Limit = limitOn(RLIMIT_NOFILE, /*IfUnknown=*/0);
  long From = 0;
  const long Stops[] = {smaller(Kept.First, Kept.Second),
                        larger(Kept.First, Kept.Second), INT32_MAX};
  for (long Next : Stops) {
    if (From < Next && systemCall(SYS_close_range, From, Next - 1, 0) != 0)
      for (; From < smaller<long>(Next, smaller<rlim_t>(Limit, 1 << 20));
           ++From)
        systemCall(SYS_close, From);
    From = larger(From, Next + 1);
  }
}

FileId fileAt(const char *Path, int Flags, long Directory) {
  struct stat Found{};
  return systemCall(SYS_newfstatat, Directory, Path, &Found, Flags) == 0
             ? FileId{Found.st_dev, Found.st_ino}
             : FileId{};
}

bool isNameless(long Fd) {
  struct stat Found{};
  return systemCall(SYS_fstat, Fd, &Found) == 0 && !Found.st_nlink;
}

bool isReadable(uint64_t Address) {
  // The kernel copies the new mask in before it rejects the operation.
  constexpr int NoSuchOperation = -1;
  return systemCall(SYS_rt_sigprocmask, NoSuchOperation, Address, nullptr,
                    sizeof(uint64_t)) == -EINVAL;
}

bool isKnownToDiffer(uint64_t Address, uint32_t Value) {
  // This compares, and then wakes and moves nobody. Sandboxes allow futexes.
  long Result = systemCall(SYS_futex, Address, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0,
                           &Value, Value);
  return Result == -EAGAIN || Result == -EFAULT;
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

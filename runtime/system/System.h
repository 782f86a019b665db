// The runtime's way to the kernel. It bypasses the C library, whose wrappers
// set errno, act on cancellation, are not there in the keeper, and may have
// been replaced by the program.

#ifndef FOOTFALL_RUNTIME_SYSTEM_SYSTEM_H
#define FOOTFALL_RUNTIME_SYSTEM_SYSTEM_H

#include "x86_64/Instructions.h"

#include "footfall/abi/FileId.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>

#define FOOTFALL_EXPORT __attribute__((visibility("default")))

namespace footfall::rt {

constexpr uint64_t PageSize = 4096, Mebibyte = uint64_t{1} << 20;
constexpr uint64_t Microsecond = 1000;
constexpr uint64_t Millisecond = 1000 * Microsecond;
constexpr uint64_t Second = 1000 * Millisecond;

constexpr uint64_t roundUp(uint64_t Value, uint64_t To) {
  return (Value + To - 1) / To * To;
}
template <typename T> constexpr T smaller(T A, T B) { return A < B ? A : B; }
template <typename T> constexpr T larger(T A, T B) { return A < B ? B : A; }

/// Atomically, with release.
inline void raiseTo(uint64_t &Word, uint64_t Value) {
  uint64_t Old = __atomic_load_n(&Word, __ATOMIC_RELAXED);
  while (Old < Value &&
         !__atomic_compare_exchange_n(&Word, &Old, Value, true,
                                      __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
  }
}

template <typename T> uint64_t addressOf(T *Pointer) {
  return reinterpret_cast<uint64_t>(Pointer);
}
template <typename T> T *pointerTo(uint64_t Address) {
  return reinterpret_cast<T *>(Address); // NOLINT(performance-no-int-to-ptr)
}

/// Of addresses.
struct Range {
  uint64_t Begin, End;
  bool contains(uint64_t Address) const {
    return Address >= Begin && Address < End;
  }
};

template <typename T> long toRegister(T Value) {
  return static_cast<long>(Value);
}
template <typename T> long toRegister(T *Value) {
  return reinterpret_cast<long>(Value);
}
inline long toRegister(decltype(nullptr)) { return 0; }

/// Null until the program installs a filter. See Seccomp.h.
inline bool (*PermitsSystemCall)(long Number, const long *Arguments);

/// Returns the result, or the negated error number.
template <typename... Types> long systemCall(long Number, Types... Values) {
  const long Arguments[6] = {toRegister(Values)...};
  auto *Permits = __atomic_load_n(&PermitsSystemCall, __ATOMIC_RELAXED);
  return Permits && !Permits(Number, Arguments)
             ? -EPERM
             : rawSystemCall(Number, Arguments);
}

inline int processId() { return static_cast<int>(systemCall(SYS_getpid)); }
inline int threadId() { return static_cast<int>(systemCall(SYS_gettid)); }
inline bool threadExists(int Tid) {
  return systemCall(SYS_tgkill, processId(), Tid, 0) != -ESRCH;
}

/// In nanoseconds; zero if there is no such clock.
uint64_t readClock(clockid_t Clock = CLOCK_MONOTONIC);

void sleepFor(uint64_t Nanoseconds);

/// Either may be in another process. The wait can end early.
void waitWhile(uint32_t &Word, uint32_t Value, uint64_t MostNanoseconds);
void wakeWaiter(uint32_t &Word);

[[noreturn]] void exitAtOnce();

/// The new task runs \p Function, and ends. Returns a negative number on
/// failure.
long cloneAndCall(long Flags, char *StackTop, void (*Function)());

/// Whether the program has asked mlockall for that.
inline bool LocksNewMemory;

/// Zeroed, private memory in small pages, which takes nothing of the program's
/// allowance of locked memory. Null if there is none.
char *mapMemory(uint64_t Size);

/// Maps some now, for mapMemory to hand out once it is refused more.
void stockMemory(uint64_t Size);
bool isInStock(uint64_t Address);

/// Those that the calling thread may run on.
uint64_t countProcessors();

/// The soft one. A seccomp filter can keep it from being known.
uint64_t limitOn(int Resource, uint64_t IfUnknown = RLIM_INFINITY);

/// In the place of whatever is there. Both return zero, or the negated error
/// number.
long mapZeroes(void *At, uint64_t Size);
long mapShared(void *At, uint64_t Size, long Fd, uint64_t Offset);

/// Whether the eight bytes at \p Address can be read just now.
bool isReadable(uint64_t Address);

/// Whether the word there is another, or is not mapped.
bool isKnownToDiffer(uint64_t Address, uint32_t Value);

/// Closes itself. Holds a negated error number when opening failed.
class Descriptor {
public:
  explicit Descriptor(long Number) : Number(Number) {}
  Descriptor(const char *Path, int Flags)
      : Number(systemCall(SYS_open, Path, Flags | O_CLOEXEC, 0600)) {}
  Descriptor(const Descriptor &) = delete;
  Descriptor &operator=(const Descriptor &) = delete;
  ~Descriptor() { reset(-EBADF); }

  void reset(long Other) {
    if (Number >= 0)
      systemCall(SYS_close, Number);
    Number = Other;
  }

  explicit operator bool() const { return Number >= 0; }
  long get() const { return Number; }
  long release() {
    long Old = Number;
    Number = -EBADF;
    return Old;
  }

private:
  long Number;
};

/// Either may be negative.
struct TwoDescriptors {
  long First, Second = -1;
};
void closeAllBut(TwoDescriptors Kept);

/// All zeroes if there is no such file. The flags are fstatat's.
FileId fileAt(const char *Path, int Flags = 0, long Directory = AT_FDCWD);
inline FileId fileOf(long Fd) { return fileAt("", AT_EMPTY_PATH, Fd); }

/// Whether it is open on a file that no directory has.
bool isNameless(long Fd);

/// Returns zero, or the negated error number.
long writeAt(long Fd, const void *Data, uint64_t Size, uint64_t Offset);

/// Returns how much was read. Adds a zero byte, for which it keeps room.
uint64_t readSmallFile(const char *Path, char *Buffer, uint64_t Capacity);

/// Blocks every signal for a while.
class SignalBlock {
public:
  SignalBlock();
  SignalBlock(const SignalBlock &) = delete;
  SignalBlock &operator=(const SignalBlock &) = delete;
  ~SignalBlock();

  /// Takes back the SIGPIPE or SIGXFSZ that came with a write's \p Error.
  static void discardSignalFor(long Error);

private:
  uint64_t OldMask = 0;
};

void callKeepingVectors(void (*Function)(void *), void *Argument,
                        char *StackTop);

/// For a call into the C library or zstd, from a probe. It runs on the caller's
/// stack if \p StackTop is null.
template <typename Callable>
void keepingVectors(Callable Body, char *StackTop = nullptr) {
  callKeepingVectors([](void *Erased) { (*static_cast<Callable *>(Erased))(); },
                     static_cast<void *>(&Body), StackTop);
}

} // namespace footfall::rt

#endif

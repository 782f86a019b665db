// The runtime's way to the kernel. It bypasses the C library, whose wrappers
// set errno, act on cancellation, use thread-local storage that the keeper does
// not have, and may have been replaced by the program.

#ifndef FOOTFALL_RUNTIME_SYSTEM_H
#define FOOTFALL_RUNTIME_SYSTEM_H

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>

#define FOOTFALL_EXPORT __attribute__((visibility("default")))

namespace footfall::rt {

constexpr uint64_t PageSize = 4096;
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

template <typename T> long toRegister(T Value) {
  return static_cast<long>(Value);
}
template <typename T> long toRegister(T *Value) {
  return reinterpret_cast<long>(Value);
}
inline long toRegister(decltype(nullptr)) { return 0; }

/// Returns the result, or the negated error number.
template <typename... Types> long systemCall(long Number, Types... Values) {
  const long Arguments[6] = {toRegister(Values)...};
  register long R10 asm("r10") = Arguments[3];
  register long R8 asm("r8") = Arguments[4];
  register long R9 asm("r9") = Arguments[5];
  asm volatile("syscall"
               : "+a"(Number)
               : "D"(Arguments[0]), "S"(Arguments[1]), "d"(Arguments[2]),
                 "r"(R10), "r"(R8), "r"(R9)
               : "rcx", "r11", "memory");
  return Number;
}

inline int processId() { return static_cast<int>(systemCall(SYS_getpid)); }
inline int threadId() { return static_cast<int>(systemCall(SYS_gettid)); }
inline bool threadExists(int Tid) {
  return systemCall(SYS_tgkill, processId(), Tid, 0) != -ESRCH;
}

/// In nanoseconds; zero if there is no such clock.
uint64_t readClock(clockid_t Clock = CLOCK_MONOTONIC);

/// Zeroed, private memory, or null.
char *mapMemory(uint64_t Size);

/// Whether the eight bytes at \p Address can be read just now.
bool isReadable(uint64_t Address);

/// Closes itself. Holds a negated error number when opening failed.
class Descriptor {
public:
  explicit Descriptor(long Number) : Number(Number) {}
  Descriptor(const char *Path, int Flags)
      : Number(systemCall(SYS_open, Path, Flags | O_CLOEXEC, 0666)) {}
  Descriptor(const Descriptor &) = delete;
  Descriptor &operator=(const Descriptor &) = delete;
  ~Descriptor() {
    if (Number >= 0)
      systemCall(SYS_close, Number);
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

/// Returns zero, or the negated error number.
long writeAt(long Fd, const void *Data, uint64_t Size, uint64_t Offset);

/// Returns how much was read. Adds a zero byte, for which it keeps room.
uint64_t readSmallFile(const char *Path, char *Buffer, uint64_t Capacity);

/// Reads words that another thread may unmap at any moment, by having the
/// kernel copy them through a pipe.
class SafeReader {
public:
  SafeReader() { systemCall(SYS_pipe2, Ends, O_CLOEXEC | O_NONBLOCK); }
  SafeReader(const SafeReader &) = delete;
  SafeReader &operator=(const SafeReader &) = delete;
  ~SafeReader();

  /// Zero if the word is not there.
  uint64_t read(uint64_t Address) const;

private:
  int Ends[2] = {-1, -1};
};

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

/// Probes keep the program's vector registers by never using any. This covers a
/// call into the C library, which makes no such promise.
class VectorGuard {
public:
  VectorGuard() { asm volatile("fxsave64 %0" : "=m"(State) : : "memory"); }
  VectorGuard(const VectorGuard &) = delete;
  VectorGuard &operator=(const VectorGuard &) = delete;
  ~VectorGuard() { asm volatile("fxrstor64 %0" : : "m"(State) : "memory"); }

private:
  alignas(16) char State[512];
};

} // namespace footfall::rt

#endif

// The lock of the heap's own tables, which is held for a few instructions.

#ifndef FOOTFALL_RUNTIME_HEAP_LOCK_H
#define FOOTFALL_RUNTIME_HEAP_LOCK_H

#include <stdint.h>
#include <sys/single_threaded.h>

namespace footfall::rt::heap {

/// The C library's allocator goes by the same word.
inline bool hasThreads() { return !__libc_single_threaded; }

/// False if the holder seems never to come back, as after a jump out of a
/// signal handler. Then no later call waits.
bool waitForLock(uint32_t &Word);
void resetLocksInChild();

class Guard {
public:
  explicit Guard(uint32_t &Word)
      : Word(Word), IsHeld(!hasThreads() ||
                           !__atomic_exchange_n(&Word, 1, __ATOMIC_ACQUIRE) ||
                           waitForLock(Word)) {}
  Guard(const Guard &) = delete;
  Guard &operator=(const Guard &) = delete;
  ~Guard() {
    if (IsHeld)
      __atomic_store_n(&Word, 0, __ATOMIC_RELEASE);
  }
  explicit operator bool() const { return IsHeld; }

private:
  uint32_t &Word;
  const bool IsHeld;
};

} // namespace footfall::rt::heap

#endif

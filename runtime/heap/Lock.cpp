#include "heap/Lock.h"
#include "system/System.h"

namespace footfall::rt::heap {
namespace {

bool IsBroken;

} // namespace

bool waitForLock(uint32_t &Word) {
  constexpr uint64_t Spins = 200, Nap = 50 * Microsecond,
                     LongestWait = 10 * Second;
  for (uint64_t Try = 0; Try != Spins + LongestWait / Nap &&
                         !__atomic_load_n(&IsBroken, __ATOMIC_RELAXED);
       ++Try) {
    Try < Spins ? __builtin_ia32_pause() : sleepFor(Nap);
    if (!__atomic_load_n(&Word, __ATOMIC_RELAXED) &&
        !__atomic_exchange_n(&Word, 1, __ATOMIC_ACQUIRE))
      return true;
  }
  __atomic_store_n(&IsBroken, true, __ATOMIC_RELAXED);
  return false;
}

void resetLocksInChild() { IsBroken = false; }

} // namespace footfall::rt::heap

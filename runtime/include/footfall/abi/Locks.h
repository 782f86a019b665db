// The calls that take and give up locks, and what probes note around them.
//
// A mutex has its owner in it, so its calls need nothing. The other kinds have
// none. Before a call that takes one, a probe puts its address in the thread's
// WantedLock, and adds the low half of that to an entry of HeldLocks. Before a
// call that gives it up, a probe subtracts it again. So an entry is a small
// multiple of an address, unless two locks are using it at once.

#ifndef FOOTFALL_ABI_LOCKS_H
#define FOOTFALL_ABI_LOCKS_H

#include "footfall/abi/RewrittenABI.h"
#include "footfall/format/File.h"

namespace footfall::abi {

enum class LockStep : uint8_t {
  /// It gets no note.
  Waits,
  Takes,
  /// As Takes, but it can fail. See WatchedFunctions.
  Tries,
  Gives,
  /// Only WantedLock is set.
  Wants,
};

struct LockFunction {
  const char *Name;
  /// None for one that waits for something other than a lock.
  file::LockKind Kind;
  LockStep Step = LockStep::Waits;
  /// Which of them is the lock.
  uint8_t Argument = 0;
};

/// For a call that does not name its lock, and the address that stands for it.
constexpr uint8_t NoArgument = UINT8_MAX;
constexpr uint32_t UnnamedLock = 1;

#define FOOTFALL_ADA(Name) "system__tasking__" Name

inline constexpr LockFunction LockFunctions[] = {
#define FOOTFALL_LOCK(Name, Kind, Step, Argument)                              \
  {Name, file::LockKind::Kind, LockStep::Step, Argument},
#include "footfall/abi/Locks.def"
};

#undef FOOTFALL_ADA

/// Null unless probes note calls of that name.
template <typename Text> const LockFunction *findNotedFunction(Text Name) {
  for (const LockFunction &F : LockFunctions)
    if (F.Step != LockStep::Waits && Name == F.Name)
      return &F;
  return nullptr;
}

constexpr uint32_t LockFactor = 0x9e3779b1, LockShift = 27;
constexpr uint32_t heldLockIndex(uint32_t Address) {
  return Address * LockFactor >> LockShift;
}
static_assert(sizeof(ThreadWords::HeldLocks) == sizeof(uint32_t)
                                                    << (32 - LockShift));

constexpr int32_t WantedLockOffset =
                      __builtin_offsetof(ThreadWords, WantedLock),
                  HeldLocksOffset = __builtin_offsetof(ThreadWords, HeldLocks);

} // namespace footfall::abi

#endif

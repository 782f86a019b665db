// A process's dealings with its keeper: a second process that shares its arena,
// samples its threads, and does all work on files.

#ifndef FOOTFALL_RUNTIME_KEEPER_KEEPER_H
#define FOOTFALL_RUNTIME_KEEPER_KEEPER_H

#include "keeper/Jobs.h"
#include "system/System.h"

namespace footfall::rt {
struct Thread;
} // namespace footfall::rt

namespace footfall::rt::keeper {

enum class Role : uint8_t {
  /// A process that does its own jobs. Its time is not sampled.
  Alone,
  /// A process that has a keeper.
  Kept,
  Keeper,
};

Role role();
void setRole(Role New);

/// Keeps the process's other threads from their turns. Signals are blocked
/// meanwhile, and a thread may take one within another. Its time is not the
/// program's.
class Turn {
public:
  Turn();
  Turn(const Turn &) = delete;
  Turn &operator=(const Turn &) = delete;
  ~Turn();

private:
  SignalBlock Blocked;
  bool IsOutermost;
  Thread *Waiter = nullptr;
  uint64_t Start = 0;
};

/// In a forked child, which has none of its parent's other threads.
void forget();

/// Has the job done, with no other job and no sample under way, and waits for
/// it. Safe in a signal handler, and within another job.
bool ask(Job What, uint64_t First = 0, uint64_t Second = 0);

/// Makes the arena usable up to \p Needed bytes.
bool grow(uint64_t Needed);

/// Where Yama is on, a process has to allow that. This takes the place of any
/// tracer that the program has named, so it is done only for a need.
void allowInspection(bool Allow);

} // namespace footfall::rt::keeper

#endif

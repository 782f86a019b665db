// Says why each thread waits, and whose code is to blame if that is for a lock.
// Only the keeper uses it.

#ifndef FOOTFALL_RUNTIME_WAITS_HOLDERS_H
#define FOOTFALL_RUNTIME_WAITS_HOLDERS_H

#include "measure/Watched.h"

namespace footfall::rt {

class Holders {
public:
  explicit Holders(StackReader &Stack) : Stack(Stack) {}

  void beginTick(uint64_t NewNow, Watched *NewFirst);

  /// Fills in the cause in the thread's last look. Unless it \p HasRun, it
  /// waits for what it did before, though someone else may be holding that.
  void explain(Watched &W, bool HasRun);

  /// So it is in no deadlock.
  static void noteMoved(Watched &W);

private:
  struct Holding {
    uint64_t Address = 0, At = 0;
    /// Null if it is free, or its holder cannot be told.
    Watched *By = nullptr;
    /// A Sample.
    Ref Place = 0;
    /// It changed hands as it was looked at.
    bool IsBrief = false, IsFree = false;
  };

  void findWant(Watched &W, Sample &S);
  Holding holdingFor(const Watched &Waiter);
  void blame(Watched &W);
  bool isStuck(const Watched &W) const;
  static void noteDeadlock(Watched &W, const Watched &Holder);

  StackReader &Stack;
  Watched *First = nullptr;
  uint64_t Now = 0;
  /// One look serves all of a lock's waiters in a tick.
  static constexpr uint32_t CacheBits = 4;
  Holding Cache[1 << CacheBits];
};

} // namespace footfall::rt

#endif

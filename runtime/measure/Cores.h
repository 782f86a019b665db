// Which of the threads that could run had a core when a tick came. Only the
// keeper uses it.

#ifndef FOOTFALL_RUNTIME_MEASURE_CORES_H
#define FOOTFALL_RUNTIME_MEASURE_CORES_H

#include "measure/Watched.h"

namespace footfall::rt {

class Cores {
public:
  enum class Tenancy : uint8_t { Unchanged, Unknown, HadOne, HadNone };

  void beginTick() { CameAtNs = 0; }
  /// Just before the look at \p W, since it may soon leave.
  Tenancy find(const Watched &W, const Ledger::Interval &Since);
  /// After the look. Sets what \p W is doing.
  static void judge(Watched &W, const Ledger::Interval &Since, Tenancy Core);

private:
  /// The keeper's own Switches::LastNs, or zero until this tick has needed it.
  uint64_t CameAtNs = 0;
};

} // namespace footfall::rt

#endif

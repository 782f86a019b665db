// Whether a process places its time by the cursor or by stacks.

#ifndef FOOTFALL_RUNTIME_LIGHT_MODE_H
#define FOOTFALL_RUNTIME_LIGHT_MODE_H

#include "arena/Arena.h"

namespace footfall::rt {

/// Whether any code of the process is light.
inline bool samplesStacks() {
  // Relaxed: it stands alone, and is never cleared.
  return __atomic_load_n(&arena::header().Features, __ATOMIC_RELAXED) &
         file::SampledStacks;
}

} // namespace footfall::rt

#endif

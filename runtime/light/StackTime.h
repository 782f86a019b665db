// Places time by stacks, in a process that has light code. Only the keeper uses
// it.

#ifndef FOOTFALL_RUNTIME_LIGHT_STACKTIME_H
#define FOOTFALL_RUNTIME_LIGHT_STACKTIME_H

#include "addresses/Hits.h"
#include "measure/Samples.h"

namespace footfall::rt::stacks {

/// \p Call, if \p Frames show that the thread is still inside it. Otherwise
/// null.
const Slot *confirm(const Slot *Call, const hits::Stack &Frames, bool IsAsleep);

/// The Sample for \p T on that stack, inside \p Call if that is not null.
Ref placeOf(const Thread &T, const hits::Stack &Frames, const Slot *Call);

/// The one for its time that has no stack.
Ref unsampledPlace(const Thread &T);

/// The kernel says that it has run for so long.
void addRunning(Thread &T, uint64_t Ns);

/// A sample has found it at \p Place, which is zero for the profiler's own
/// code.
void addSample(Thread &T, Ref Place, uint64_t Ns, uint64_t TimeNs);

/// The kernel has kept back the samples of so much time in its own code.
void addWithheld(Thread &T, uint64_t Ns);

/// When all the samples so far have been added.
void settle();

} // namespace footfall::rt::stacks

#endif

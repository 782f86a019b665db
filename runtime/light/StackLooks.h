// Finds where a thread is, in a process that has light code. Only the keeper
// uses it.

#ifndef FOOTFALL_RUNTIME_LIGHT_STACKLOOKS_H
#define FOOTFALL_RUNTIME_LIGHT_STACKLOOKS_H

#include "measure/Watched.h"

namespace footfall::rt::stacks {

/// For a thread that runs, an earlier place stands in.
Look look(Watched &W);

/// A place where \p W has been since it took the lock that it holds.
Ref placeOfHolder(Watched &W);

/// After each look has been explained, for the samples that follow it.
void noteSpin(Watched &W);

} // namespace footfall::rt::stacks

#endif
